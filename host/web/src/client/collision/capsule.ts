import { addScaled, clamp, dot, flat, normalize, sub, type Vec3 } from '../math.js';
import type { Bounds, Ray, RayHit, Shape } from './shape.js';

/** An upright capsule that fills the space from `base` to `height` above it. */
export class Capsule implements Shape {
  readonly bounds: Bounds;
  /** The centres of its two ends. */
  private readonly low: Vec3;
  private readonly high: Vec3;

  constructor(
    [x, y, z]: Vec3,
    height: number,
    private readonly radius: number,
  ) {
    const half = Math.max(0, height / 2 - radius);
    this.low = [x, y + height / 2 - half, z];
    this.high = [x, y + height / 2 + half, z];
    this.bounds = {
      min: [x - radius, this.low[1] - radius, z - radius],
      max: [x + radius, this.high[1] + radius, z + radius],
    };
  }

  raycast({ origin, direction }: Ray, range: number): RayHit | null {
    const side = this.entry(flat(sub(origin, this.low)), flat(direction));
    const sideY = origin[1] + direction[1] * side;
    const reach = Math.min(
      sideY >= this.low[1] && sideY <= this.high[1] ? side : Infinity,
      this.entry(sub(origin, this.low), direction),
      this.entry(sub(origin, this.high), direction),
    );
    if (reach > range) return null;
    const point = addScaled(origin, direction, reach);
    return { distance: reach, normal: normalize(sub(point, this.coreAt(point[1]))) };
  }

  private coreAt(y: number): Vec3 {
    return [this.low[0], clamp(y, this.low[1], this.high[1]), this.low[2]];
  }

  /** How far along `direction` a point at `offset` from a centre comes within the radius of it. */
  private entry(offset: Vec3, direction: Vec3): number {
    const [a, b] = [dot(direction, direction), dot(offset, direction)];
    const reach = (-b - Math.sqrt(b * b - a * (dot(offset, offset) - this.radius ** 2))) / a;
    return reach >= 0 ? reach : Infinity;
  }
}
