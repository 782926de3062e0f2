import { addScaled, clamp, cross, distance, dot, normalize, perAxis, scale, sub, type Vec3 } from '../math.js';
import type { Bounds, Nearest, Ray, RayHit, Shape } from './shape.js';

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

  nearest(from: Vec3): Nearest {
    const hasArea = dot(this.normal, this.normal) > 0;
    const point =
      hasArea && this.covers(from)
        ? addScaled(from, this.normal, -dot(sub(from, this.a), this.normal))
        : this.edges()
            .map(([start, end]) => nearestOnSegment(start, end, from))
            .reduce((best, next) => (distance(next, from) < distance(best, from) ? next : best));
    const gap = distance(from, point);
    return { point, normal: gap > 0 ? scale(sub(from, point), 1 / gap) : this.normal, distance: gap };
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

function nearestOnSegment(start: Vec3, end: Vec3, point: Vec3): Vec3 {
  const edge = sub(end, start);
  return addScaled(start, edge, clamp(dot(sub(point, start), edge) / (dot(edge, edge) || 1), 0, 1));
}
