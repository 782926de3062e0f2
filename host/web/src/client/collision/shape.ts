import { AXES, perAxis, type Vec3 } from '../math.js';

export interface Bounds {
  min: Vec3;
  max: Vec3;
}

export interface Ray {
  origin: Vec3;
  /** Of length 1. */
  direction: Vec3;
}

export interface RayHit {
  distance: number;
  /** Faces the ray. */
  normal: Vec3;
}

/** Something that a ray can meet. */
export interface Target {
  raycast(ray: Ray, range: number): RayHit | null;
}

export interface Shape extends Target {
  readonly bounds: Bounds;
}

export function boundsAround(center: Vec3, reach: Vec3): Bounds {
  return { min: perAxis((i) => center[i] - reach[i]), max: perAxis((i) => center[i] + reach[i]) };
}

/** Where a ray enters `bounds` and across which axis; no axis if it starts inside. */
export function enter(bounds: Bounds, ray: Ray, range: number): { distance: number; axis: number | null } | null {
  let [near, far] = [0, range];
  let axis: number | null = null;
  for (const i of AXES) {
    const [origin, direction] = [ray.origin[i], ray.direction[i]];
    if (direction === 0) {
      if (origin < bounds.min[i] || origin > bounds.max[i]) return null;
      continue;
    }
    const [a, b] = [(bounds.min[i] - origin) / direction, (bounds.max[i] - origin) / direction];
    if (Math.min(a, b) > near) [near, axis] = [Math.min(a, b), i];
    far = Math.min(far, Math.max(a, b));
    if (near > far) return null;
  }
  return { distance: near, axis };
}
