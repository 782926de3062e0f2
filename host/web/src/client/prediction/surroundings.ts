import { shapeOf } from '../collision/entity-shape.js';
import { firstHit } from '../collision/shape-tree.js';
import { overlap, type Bounds, type RayHit, type Shape } from '../collision/shape.js';
import type { Terrain } from '../collision/terrain.js';
import type { Kind } from '../kinds.js';
import { clamp, distance, type Vec3 } from '../math.js';
import type { Entity } from '../wire.js';

/** Nothing further away can be reached before the next state. */
const REACH_M = 30;

/** What the player can bump into: the map, and the cars and props near it, standing where the last state had them. */
export class Surroundings {
  private readonly things: Shape[];

  constructor(
    private readonly terrain: Terrain,
    entities: Entity[],
    you: Entity,
    kinds: ReadonlyMap<string, Kind>,
  ) {
    const onFoot = kinds.get(you.kind)?.is === 'person';
    this.things = entities.flatMap((entity) => {
      const kind = kinds.get(entity.kind);
      if (entity === you || !kind || distance(entity.position, you.position) > REACH_M) return [];
      // A car shoves loose things aside. Predicting them as walls would be the larger error.
      const stops = kind.is === 'prop' ? onFoot || kind.mass === 0 : kind.is === 'car' && onFoot;
      return (stops ? shapeOf(entity, kind) : null) ?? [];
    });
  }

  near(bounds: Bounds): Shape[] {
    return [...this.terrain.near(bounds), ...this.things.filter((thing) => overlap(thing.bounds, bounds))];
  }

  below(origin: Vec3, range: number): RayHit | null {
    return firstHit([this.terrain, ...this.things], { origin, direction: [0, -1, 0] }, range);
  }

  /** The nearest position that is `margin` inside the map's edge. */
  keepInside([x, y, z]: Vec3, margin: number): Vec3 {
    const { min, max } = this.terrain.bounds;
    return [clamp(x, min[0] + margin, max[0] - margin), y, clamp(z, min[2] + margin, max[2] - margin)];
  }
}
