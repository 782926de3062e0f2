import { AXES, type Vec3 } from '../math.js';
import { enter, type Bounds, type Ray, type RayHit, type Shape, type Target } from './shape.js';

const SHAPES_PER_LEAF = 6;

/** Shapes that stay put, in nested boxes, so that a query visits only those near it. */
export class ShapeTree {
  readonly bounds: Bounds;
  private readonly children: Shape[] | ShapeTree[];

  /** Reorders `shapes`. */
  constructor(shapes: Shape[]) {
    const { min, max } = (this.bounds = union(shapes));
    if (shapes.length <= SHAPES_PER_LEAF) {
      this.children = shapes;
      return;
    }
    const axis = AXES.reduce((widest, i) => (max[i] - min[i] > max[widest] - min[widest] ? i : widest));
    const middle = ({ bounds }: Shape) => bounds.min[axis] + bounds.max[axis];
    shapes.sort((a, b) => middle(a) - middle(b));
    const half = shapes.length >> 1;
    this.children = [new ShapeTree(shapes.slice(0, half)), new ShapeTree(shapes.slice(half))];
  }

  raycast(ray: Ray, range: number): RayHit | null {
    return this.children.length > 0 && enter(this.bounds, ray, range) ? firstHit(this.children, ray, range) : null;
  }
}

export function firstHit(targets: Iterable<Target>, ray: Ray, range: number): RayHit | null {
  let first: RayHit | null = null;
  for (const target of targets) {
    const hit = target.raycast(ray, range);
    if (hit) [first, range] = [hit, hit.distance];
  }
  return first;
}

function union(shapes: Shape[]): Bounds {
  const min: Vec3 = [Infinity, Infinity, Infinity];
  const max: Vec3 = [-Infinity, -Infinity, -Infinity];
  for (const { bounds } of shapes) {
    for (const i of AXES) {
      min[i] = Math.min(min[i], bounds.min[i]);
      max[i] = Math.max(max[i], bounds.max[i]);
    }
  }
  return { min, max };
}
