import type { Entity } from './entity.js';
import * as host from './host/level.js';
import { entityOf } from './known.js';
import { Pose, Vec3 } from './math.js';
import { Refusal } from './refusal.js';
import type { Seat } from './seat.js';

export interface RayHit {
  position: Vec3;
  normal: Vec3;
  /** Nothing for the map. */
  entity: Entity | undefined;
}

/** A named box of the map in play. */
export class Zone {
  /** The middle of its floor. */
  readonly pose: Pose;
  readonly size: Vec3;

  constructor(readonly name: string) {
    this.pose = Pose.from(host.zonePose(name));
    this.size = Vec3.from(host.zoneSize(name));
  }

  /** The living people, and the cars and props, inside. It is empty if the zone was another map's. */
  entities(): Entity[] {
    return this.#ids().map(entityOf);
  }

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

/** A named piece of the map, such as a door. The round's cleanup puts it back. */
export class Part {
  constructor(readonly name: string) {}

  /** Slides it to this offset from where the map has it. */
  slideTo(offset: Vec3, seconds: number): void {
    host.movePart(this.name, offset, seconds);
  }

  setVisible(visible: boolean): void {
    host.showPart(this.name, visible);
  }

  /** Says whether it stops people, cars, shots and paths. */
  setSolid(solid: boolean): void {
    host.blockPart(this.name, solid);
  }
}
