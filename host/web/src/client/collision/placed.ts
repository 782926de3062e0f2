import { rotate, sub, unrotate, type Quat, type Vec3 } from '../math.js';
import type { Ray, RayHit, Target } from './shape.js';

/** A target that is turned about its origin, and then moved. */
export class Placed implements Target {
  constructor(
    private readonly target: Target,
    private readonly position: Vec3,
    private readonly rotation: Quat,
  ) {}

  raycast({ origin, direction }: Ray, range: number): RayHit | null {
    const { position, rotation } = this;
    const ray = { origin: unrotate(rotation, sub(origin, position)), direction: unrotate(rotation, direction) };
    const hit = this.target.raycast(ray, range);
    return hit && { distance: hit.distance, normal: rotate(rotation, hit.normal) };
  }
}
