import type { Entity } from './entity.js';
import { removeZone } from './host/areas.js';
import * as host from './host/level.js';
import * as movers from './host/movers.js';
import { entityOf } from './known.js';
import { Pose, Vec3 } from './math.js';
import { type Motion, motionToWit } from './motion.js';
import { Refusal } from './refusal.js';
import type { Seat } from './seat.js';

/**
 * What `run.castRay` met.
 *
 * @group level
 */
export interface RayHit {
  position: Vec3;
  normal: Vec3;
  /** Nothing for the map. */
  entity: Entity | undefined;
}

/**
 * What the map's zones and the mission's have in common.
 *
 * @group level
 * @hideconstructor
 */
class Region {
  constructor(readonly name: string) {}

  /** The living people, and the cars and props, inside. It is empty if the zone is no more. */
  entities(): Entity[] {
    return this.#ids().map(entityOf);
  }

  /** Whether any part of it was inside in the last tick. A dead person never is. */
  contains(entity: Entity): boolean {
    return this.#ids().includes(entity.id);
  }

  /** The seats whose pawn is alive and inside. */
  seats(): Seat[] {
    return this.entities().flatMap((entity) => entity.seat ?? []);
  }

  #ids(): number[] {
    try {
      return host.inZone(this.name);
    } catch (error) {
      if (error instanceof Refusal) return [];
      throw error;
    }
  }
}

/**
 * A named box of the map in play.
 *
 * @example
 * ```ts
 * // In `roundStart`: the door opens for the first who comes into the porch.
 * const porch = run.zone('porch');
 * run.start(async () => {
 *   await run.until(() => porch.seats().length > 0);
 *   run.part('door').slideTo(vec3(0, 3, 0), 0.5);
 *   run.spawnPerson('enemy', run.marker('hall')).setSide('hostile');
 * });
 * ```
 * @group level
 * @hideconstructor
 */
export class Zone extends Region {
  /** The middle of its floor. */
  readonly pose: Pose;
  /** Its width, height and length. */
  readonly size: Vec3;

  constructor(name: string) {
    super(name);
    this.pose = Pose.from(host.zonePose(name));
    this.size = Vec3.from(host.zoneSize(name));
  }
}

/**
 * All the areas that `run.addZone` was given under one name. The round's cleanup removes them.
 *
 * @group areas
 * @hideconstructor
 */
export class AddedZone extends Region {
  /** What was in it leaves it. */
  remove(): void {
    removeZone(this.name);
  }
}

/**
 * A named piece of the map, such as a door. The round's cleanup puts it back.
 *
 * @group level
 * @hideconstructor
 */
export class Part {
  constructor(readonly name: string) {}

  /** Slides it to this offset from where the map has it. */
  slideTo(offset: Vec3, seconds: number): void {
    host.movePart(this.name, offset, seconds);
  }

  /** Starts a motion in place of the last; with none, it stops where it is. */
  setMotion(motion: Motion | undefined): void {
    movers.setMotion({ tag: 'part', val: this.name }, motion && motionToWit(motion));
  }

  /** Whether it has a motion or a slide that isn't over. */
  get isMoving(): boolean {
    return movers.isMoving({ tag: 'part', val: this.name });
  }

  /** Shows or hides it. That doesn't change what it blocks. */
  setVisible(visible: boolean): void {
    host.showPart(this.name, visible);
  }

  /** Says whether it stops people, cars, shots and paths. */
  setSolid(solid: boolean): void {
    host.blockPart(this.name, solid);
  }
}
