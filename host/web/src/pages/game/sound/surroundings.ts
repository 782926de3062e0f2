import type { Entity, Kind, Ray, Show, ShownEntity, Vec3, View } from '../../../client/index.js';
import { add, distance, length, scale } from '../../../client/math.js';

/** A pad throws whoever is within this of it: by the time the throw shows, they are off the ground. */
const PAD_MARGIN_M = 1.5;
/** The share of a pad's speed that a change of velocity must reach to be its doing. */
const PAD_SHARE = 0.4;
/** Metres a second upwards. A landing beside a pad is as great a change, but doesn't rise. */
const LEAST_RISE = 1;
const REPLAY_SPEED_ERROR = 0.5;

/** The world of one frame, as far as it may be heard. Speeds and times are the game's own, also in a replay. */
export class Surroundings {
  /** The game's time since the last frame. */
  readonly seconds: number;

  constructor(
    readonly view: View,
    private readonly show: Show,
    private readonly listener: Vec3,
    readonly wallSeconds: number,
  ) {
    this.seconds = wallSeconds * show.rate;
  }

  /** What an entity passes for. Null for one that is hidden: no sound may tell more than the picture does. */
  seemsToBe(entity: Entity): Kind['is'] | null {
    const { visible, model } = this.show.looksOf(entity.id);
    if (visible?.visible === false) return null;
    const disguise = entity.health === 0 ? undefined : entity.disguise;
    return this.view.kindOf({ kind: model?.model ?? disguise ?? entity.kind })?.is ?? null;
  }

  /** The `count` nearest within `reach` that pass `test`. */
  nearest(count: number, reach: number, test: (entity: ShownEntity) => boolean): ShownEntity[] {
    return this.view.entities
      .map((entity) => ({ entity, away: distance(entity.position, this.listener) }))
      .filter(({ entity, away }) => away < reach && test(entity))
      .sort((a, b) => a.away - b.away)
      .slice(0, count)
      .map(({ entity }) => entity);
  }

  /** The share that a speed may be out by: a replay's state covers a tick more or less than its time says. */
  get speedError(): number {
    return this.show.playback ? REPLAY_SPEED_ERROR / this.show.rate : 0;
  }

  /** A view's velocities go by the wall clock. */
  inGameTime(velocity: Vec3): Vec3 {
    return scale(velocity, 1 / this.show.rate);
  }

  /** Whether the map or another entity is within `depth` below a point of `entity`. */
  isOnGround(entity: ShownEntity, point: Vec3, depth: number): boolean {
    const ray: Ray = { origin: add(point, [0, 0.05, 0]), direction: [0, -1, 0] };
    if (this.view.raycastMap(ray, depth + 0.05)) return true;
    // A ray among entities is dear, so it is cast only where there is one to meet.
    return this.touches(entity, depth) && this.view.raycast(ray, depth + 0.05) !== null;
  }

  /** Whether another entity that passes `test` is within `margin` of it, taking both for balls. */
  touches(entity: ShownEntity, margin: number, test: (other: ShownEntity) => boolean = () => true): boolean {
    const reach = this.radiusOf(entity) + margin;
    return this.view.entities.some(
      (other) =>
        other !== entity &&
        other.parent === undefined &&
        distance(other.position, entity.position) < reach + this.radiusOf(other) &&
        test(other),
    );
  }

  isThrownByPad(entity: ShownEntity, velocity: Vec3, change: Vec3): boolean {
    const isItsDoing = (pad: ShownEntity) => {
      const launch = this.view.propertyOf(pad, 'launch');
      return launch > 0 && length(change) > PAD_SHARE * launch;
    };
    return Math.min(velocity[1], change[1]) > LEAST_RISE && this.touches(entity, PAD_MARGIN_M, isItsDoing);
  }

  private radiusOf(entity: Entity): number {
    const kind = this.view.kindOf(entity);
    return kind ? length(kind.size) / 2 : 0;
  }
}
