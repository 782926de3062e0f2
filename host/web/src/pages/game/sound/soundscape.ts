import type { Client, Vec3, View } from '../../../client/index.js';
import type { Caption } from './caption.js';

export class Soundscape {
  constructor(
    readonly client: Client,
    readonly onCaption: (caption: Caption) => void,
  ) {}

  update(_frame: { view: View; listener: { position: Vec3; yaw: number }; seconds: number }): void {}

  ownShot(): void {}
}
