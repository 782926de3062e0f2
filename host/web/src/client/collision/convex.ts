/** Balls, cylinders and hulls round the origin. */

import { addScaled, cross, dot, flat, length, normalize, scale, sub, type Vec3 } from '../math.js';
import type { Ray, RayHit, Target } from './shape.js';

/** The distances between which a line is within a surface, and the normal where it enters. Null if it never is. */
type Surface = (ray: Ray) => { near: number; far: number; normal: Vec3 } | null;

/** Corners are single-precision, so those of one face are this far off its plane, as a share of the hull's size. */
const FLATNESS = 1e-5;

/** What is within all of some surfaces. */
class Convex implements Target {
  constructor(private readonly surfaces: Surface[]) {}

  raycast(ray: Ray, range: number): RayHit | null {
    let hit = { distance: 0, normal: scale(ray.direction, -1) };
    for (const surface of this.surfaces) {
      const span = surface(ray);
      if (!span) return null;
      if (span.near > hit.distance) hit = { distance: span.near, normal: span.normal };
      range = Math.min(range, span.far);
      if (hit.distance > range) return null;
    }
    return hit;
  }
}

export const ball = (radius: number): Target => new Convex([round(radius, (vector) => vector)]);

export const cylinder = (radius: number, height: number): Target =>
  new Convex([round(radius, flat), plane([0, 1, 0], height / 2), plane([0, -1, 0], height / 2)]);

/** Tries the plane of every three corners, of which there are at most 64. */
export function hull(corners: Vec3[]): Target {
  const size = Math.max(...corners.map(length));
  const faces: { normal: Vec3; height: number }[] = [];
  for (const [a, b, c] of triples(corners)) {
    const across = cross(sub(b, a), sub(c, a));
    if (length(across) < FLATNESS * size * size) continue;
    for (const normal of [normalize(across), normalize(scale(across, -1))]) {
      const height = dot(normal, a);
      const isFace = corners.every((corner) => dot(normal, corner) <= height + FLATNESS * size);
      if (isFace && faces.every((face) => length(sub(face.normal, normal)) > FLATNESS)) faces.push({ normal, height });
    }
  }
  // Rays are cast in every frame, and most pass far from it.
  return new Convex([
    round(size * (1 + FLATNESS), (vector) => vector),
    ...faces.map((face) => plane(face.normal, face.height)),
  ]);
}

function* triples<T>(items: T[]): Generator<[T, T, T]> {
  for (const [i, a] of items.entries()) {
    for (const [j, b] of items.slice(0, i).entries()) for (const c of items.slice(0, j)) yield [a, b, c];
  }
}

function plane(normal: Vec3, height: number): Surface {
  return ({ origin, direction }) => {
    const [above, rising] = [dot(origin, normal) - height, dot(direction, normal)];
    if (rising === 0) return above > 0 ? null : { near: -Infinity, far: Infinity, normal };
    return rising < 0
      ? { near: -above / rising, far: Infinity, normal }
      : { near: -Infinity, far: -above / rising, normal };
  };
}

/** The points whose `part` is `radius` long. */
function round(radius: number, part: (vector: Vec3) => Vec3): Surface {
  return (ray) => {
    const [origin, direction] = [part(ray.origin), part(ray.direction)];
    const [a, b, c] = [dot(direction, direction), dot(origin, direction), dot(origin, origin) - radius ** 2];
    if (a === 0) return c > 0 ? null : { near: -Infinity, far: Infinity, normal: origin };
    const root = Math.sqrt(b * b - a * c);
    if (Number.isNaN(root)) return null;
    const near = (-b - root) / a;
    return { near, far: (-b + root) / a, normal: normalize(addScaled(origin, direction, near)) };
  };
}
