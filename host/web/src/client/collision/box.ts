import { AXES, perAxis, rotate, scale, sub, unrotate, type Vec3 } from '../math.js';
import type { OrientedBox } from '../wire.js';
import { boundsAround, enter, type Bounds, type Ray, type RayHit, type Shape } from './shape.js';

export class Box implements Shape {
  readonly bounds: Bounds;
  private readonly localBounds: Bounds;

  constructor(readonly box: OrientedBox) {
    const { center, halfSize, rotation } = box;
    const edges = AXES.map((axis) => rotate(rotation, along(axis, halfSize[axis])));
    this.bounds = boundsAround(
      center,
      perAxis((i) => edges.reduce((sum, edge) => sum + Math.abs(edge[i]), 0)),
    );
    this.localBounds = boundsAround([0, 0, 0], halfSize);
  }

  raycast(ray: Ray, range: number): RayHit | null {
    const { center, rotation } = this.box;
    const direction = unrotate(rotation, ray.direction);
    const entry = enter(this.localBounds, { origin: unrotate(rotation, sub(ray.origin, center)), direction }, range);
    if (!entry) return null;
    if (entry.axis === null) return { distance: 0, normal: scale(ray.direction, -1) };
    const normal = perAxis((i) => (i === entry.axis ? -Math.sign(direction[i]) : 0));
    return { distance: entry.distance, normal: rotate(rotation, normal) };
  }
}

const along = (axis: number, size: number): Vec3 => perAxis((i) => (i === axis ? size : 0));
