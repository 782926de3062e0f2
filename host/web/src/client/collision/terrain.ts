import { add, NO_TURN, rotate, sub } from '../math.js';
import type { Collider, MapGeometry, PartState } from '../wire.js';
import { Box } from './box.js';
import { Placed } from './placed.js';
import { ShapeTree } from './shape-tree.js';
import type { Ray, RayHit, Shape, Target } from './shape.js';
import { Triangle } from './triangle.js';

/** A map's colliders, with its parts where the mission has put them. */
export class Terrain {
  private readonly fixed: ShapeTree;
  private readonly parts: Map<string, ShapeTree>;
  private solidParts: { name: string; target: Target }[] = [];

  constructor(geometry: MapGeometry) {
    this.fixed = treeOf(geometry.colliders);
    this.parts = new Map(geometry.parts.map((part) => [part.name, treeOf(part.colliders)]));
    this.placeParts([]);
  }

  /** A part that isn't listed is solid, and where the map has it. */
  placeParts(states: PartState[]): void {
    this.solidParts = [...this.parts].flatMap(([name, tree]) => {
      const state = states.find((state) => state.name === name);
      return state?.solid === false ? [] : [{ name, target: state ? placed(tree, state) : tree }];
    });
  }

  raycast(ray: Ray, range: number): (RayHit & { part: string | null }) | null {
    let [first, part] = [this.fixed.raycast(ray, range), null as string | null];
    for (const { name, target } of this.solidParts) {
      const hit = target.raycast(ray, first?.distance ?? range);
      if (hit) [first, part] = [hit, name];
    }
    return first && { ...first, part };
  }
}

function placed(tree: ShapeTree, { offset, turn }: PartState): Target {
  if (!turn) return new Placed(tree, offset, NO_TURN);
  return new Placed(tree, add(offset, sub(turn.pivot, rotate(turn.rotation, turn.pivot))), turn.rotation);
}

function treeOf(colliders: Collider[]): ShapeTree {
  return new ShapeTree(
    colliders.flatMap((collider): Shape[] => {
      if (collider.shape === 'box') return [new Box(collider)];
      return collider.triangles.flatMap((corners) => {
        const [a, b, c] = corners.map((index) => collider.vertices[index]);
        return a && b && c ? [new Triangle(a, b, c)] : [];
      });
    }),
  );
}
