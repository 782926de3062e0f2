import { shapeOf } from './collision/entity-shape.js';
import type { Ray } from './collision/shape.js';
import type { Terrain } from './collision/terrain.js';
import { heightOf, type Kind } from './kinds.js';
import { add, addScaled, distance, lookAlong, normalize, sub, type Look, type Vec3 } from './math.js';
import { propertyOf } from './properties.js';
import type { ShownEntity } from './timeline.js';
import type { Entity, EntityId, PartState, Property, Spot, Weapon } from './wire.js';

export interface Hit {
  point: Vec3;
  normal: Vec3;
  distance: number;
  /** Null for the map. */
  entity: ShownEntity | null;
  /** The name of the map's part, if it is one. */
  part: string | null;
}

/** What stays the same from one view to the next. */
export interface Setting {
  terrain: Terrain | null;
  kinds: ReadonlyMap<string, Kind>;
  weapons: ReadonlyMap<string, Weapon>;
  eyeShare: number;
  stepHeight: number;
}

export interface Moment {
  tick: number;
  entities: ShownEntity[];
  parts: PartState[];
  you: EntityId | null;
  watching: EntityId | null;
  seat: number | null;
}

/** The world at one instant, as the player sees it. */
export class View {
  /** The fractional tick that others are shown at. */
  readonly tick: number;
  readonly entities: ShownEntity[];
  /** The map's parts that are moved, hidden or unblocked. */
  readonly parts: PartState[];
  /** What the player steers: its pawn, or the car that it drives. */
  readonly you: ShownEntity | null;
  /** The player's person, also in a car or dead. */
  readonly pawn: ShownEntity | null;
  /** The teammate to show while the player is out. */
  readonly watching: ShownEntity | null;

  private readonly byId: Map<EntityId, ShownEntity>;

  constructor(
    moment: Moment,
    private readonly setting: Setting,
  ) {
    this.tick = moment.tick;
    this.entities = moment.entities;
    this.parts = moment.parts;
    this.byId = new Map(moment.entities.map((entity) => [entity.id, entity]));
    this.you = this.entity(moment.you);
    this.watching = this.entity(moment.watching);
    this.pawn = moment.entities.find((entity) => entity.seat === moment.seat) ?? null;
  }

  entity(id: EntityId | null | undefined): ShownEntity | null {
    return this.byId.get(id ?? -1) ?? null;
  }

  kindOf(entity: { kind: string }): Kind | undefined {
    return this.setting.kinds.get(entity.kind);
  }

  /** The value in force: the entity's own, or else its kind's. A flag is 0 or 1. */
  propertyOf(entity: Entity, property: Property): number {
    return propertyOf(entity, this.kindOf(entity), property);
  }

  /** The weapon in a person's hands. */
  weaponOf(entity: Entity): Weapon | null {
    const kind = this.kindOf(entity);
    const name = entity.weapon ?? (kind?.is === 'person' ? kind.weapon : null);
    return this.setting.weapons.get(name ?? '') ?? null;
  }

  /** Less than its kind's for a person who crouches. */
  heightOf(entity: Entity): number {
    const kind = this.kindOf(entity);
    return kind ? heightOf(entity, kind, this.setting.stepHeight) : 0;
  }

  /** Where a person's shots start. */
  eyeOf(entity: ShownEntity): Vec3 {
    return this.above(entity, this.setting.eyeShare);
  }

  /** The middle of a person, car or prop. */
  centerOf(entity: ShownEntity): Vec3 {
    return this.above(entity, 0.5);
  }

  /** Where a sound or an effect is. Null while it is on an entity that the player isn't told of. */
  placeOf({ entity, position }: Spot): Vec3 | null {
    const holder = this.entity(entity);
    return holder ? this.centerOf(holder) : position;
  }

  /** The look that sends the player's shot through `point`. Null without a pawn. */
  lookAt(point: Vec3): Look | null {
    return this.pawn && lookAlong(sub(point, this.eyeOf(this.pawn)));
  }

  /** Whether a shot of the player's at the middle of `entity` would reach it, or the car that it sits in. */
  canSee(entity: ShownEntity): boolean {
    if (!this.pawn) return false;
    const [origin, target] = [this.eyeOf(this.pawn), this.centerOf(entity)];
    const hit = this.raycast({ origin, direction: normalize(sub(target, origin)) }, distance(origin, target));
    return !hit || hit.entity?.id === (entity.parent ?? entity.id);
  }

  /** The first thing along a ray, other than the player's own pawn and car. */
  raycast(ray: Ray, range: number): Hit | null {
    let first = this.raycastMap(ray, range);
    for (const entity of this.entities) {
      if (entity === this.pawn || entity.id === this.pawn?.parent) continue;
      const hit = shapeOf(entity, this.kindOf(entity), this.heightOf(entity))?.raycast(ray, first?.distance ?? range);
      if (hit) first = { ...hit, point: addScaled(ray.origin, ray.direction, hit.distance), entity, part: null };
    }
    return first;
  }

  /** The first piece of the map along a ray. */
  raycastMap(ray: Ray, range: number): Hit | null {
    const hit = this.setting.terrain?.raycast(ray, range);
    return hit ? { ...hit, point: addScaled(ray.origin, ray.direction, hit.distance), entity: null } : null;
  }

  /** A person's position is its feet; that of anything else is its middle already. */
  private above(entity: ShownEntity, share: number): Vec3 {
    const kind = this.kindOf(entity);
    return kind?.is === 'person' ? add(entity.position, [0, this.heightOf(entity) * share, 0]) : entity.position;
  }
}
