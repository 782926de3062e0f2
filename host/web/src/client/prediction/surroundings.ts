import { shapeOf } from '../collision/entity-shape.js';
import { firstHit } from '../collision/shape-tree.js';
import { overlap, type Bounds, type Ray, type RayHit, type Shape } from '../collision/shape.js';
import type { Terrain } from '../collision/terrain.js';
import type { Kind } from '../kinds.js';
import { addScaled, clamp, distance, perAxis, type Vec3 } from '../math.js';
import type { Entity } from '../wire.js';
import type { Body } from './body.js';

/** Nothing further away can be reached before the next state. */
const REACH_M = 30;
const EDGE_M = 0.2;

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

  mapNear(bounds: Bounds): Shape[] {
    return this.terrain.near(bounds);
  }

  thingsNear(bounds: Bounds): Shape[] {
    return this.things.filter((thing) => overlap(thing.bounds, bounds));
  }

  /** The ground under `origin`, less whatever `origin` is inside of. */
  below(origin: Vec3, range: number): RayHit | null {
    const ray: Ray = { origin, direction: [0, -1, 0] };
    const column = { min: addScaled(origin, ray.direction, range), max: origin };
    const outside = (shape: Shape) => shape.raycast(ray, range)?.distance !== 0;
    return firstHit([...this.mapNear(column), ...this.thingsNear(column)].filter(outside), ray, range);
  }

  /** Stops `body` at the map's edge. */
  confine(body: Body): void {
    const [{ min, max }, { position, velocity }] = [this.terrain.bounds, body];
    body.position = perAxis((i) => (i === 1 ? position[i] : clamp(position[i], min[i] + EDGE_M, max[i] - EDGE_M)));
    body.velocity = perAxis((i) => (body.position[i] === position[i] ? velocity[i] : 0));
  }
}
