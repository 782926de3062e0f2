import type { Input } from '../input.js';
import type { Rotation, Vec3 } from '../math.js';
import type { Surroundings } from './surroundings.js';

/** What the player steers, at the end of one tick. */
export interface Body {
  position: Vec3;
  rotation: Rotation;
  velocity: Vec3;
  yawRate: number;
  steer: number;
  grounded: boolean;
}

/** One tick of a way of moving. It leaves `body` as it is. */
export type Step = (body: Body, input: Input, around: Surroundings) => Body;
