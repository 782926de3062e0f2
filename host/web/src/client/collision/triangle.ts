import { addScaled, cross, dot, normalize, perAxis, scale, sub, type Vec3 } from '../math.js';
import type { Bounds, Ray, RayHit, Shape } from './shape.js';

/** Lets a ray along the seam of two triangles hit one of them. */
const SEAM = 1e-7;

/** It collides on both sides. */
export class Triangle implements Shape {
  readonly bounds: Bounds;
  private readonly normal: Vec3;

  constructor(
    private readonly a: Vec3,
    private readonly b: Vec3,
    private readonly c: Vec3,
  ) {
    this.bounds = { min: perAxis((i) => Math.min(a[i], b[i], c[i])), max: perAxis((i) => Math.max(a[i], b[i], c[i])) };
    this.normal = normalize(cross(sub(b, a), sub(c, a)));
  }

  raycast({ origin, direction }: Ray, range: number): RayHit | null {
    const closing = dot(direction, this.normal);
    const reach = dot(sub(this.a, origin), this.normal) / closing;
    if (!(reach >= 0 && reach <= range) || !this.covers(addScaled(origin, direction, reach))) return null;
    return { distance: reach, normal: scale(this.normal, -Math.sign(closing)) };
  }

  /** Whether `point` is over or under the face. */
  private covers(point: Vec3): boolean {
    return this.edges().every(([start, end]) => dot(cross(sub(end, start), sub(point, start)), this.normal) >= -SEAM);
  }

  private edges(): [Vec3, Vec3][] {
    const { a, b, c } = this;
    return [
      [a, b],
      [b, c],
      [c, a],
    ];
  }
}
