import type { EntityId, ShownEntity } from '../../../client/index.js';
import { clamp, dot, flat, length, rightOf } from '../../../client/math.js';
import { cue, from, type Loops } from './cue.js';
import type { Surroundings } from './surroundings.js';

const REACH_M = 60;
const MOST_CARS = 6;
/** The engine's pitch at rest, and what the top speed adds. */
const IDLE_PITCH = 0.7;
const PITCH_RANGE = 1.1;
/** Within each gear the pitch climbs by this much more, and drops back at the change. */
const GEAR_RANGE = 0.45;
const GEARS = 4;
const MOST_SPEED_SHARE = 1.3;
/** Tyres begin to squeal at the first of each pair, and are at their loudest at the second. */
const SLIDING_SPEED = [2.5, 7] as const;
const BRAKING = [9, 16] as const;
const SLOWEST_SKID = 4;
/** No tyre holds a car back this hard: it has hit something. */
const CRASH_BRAKING = 40;
/** The engine follows a speed that lags by this long, and braking is measured against it. */
const SPEED_LAG_S = 0.2;
/** From the underside of a car's body to the ground, with room for its springs. */
const WHEELS_M = 0.7;

/** The engines and tyres of the driven cars nearby. */
export class Traffic {
  private laggingSpeeds = new Map<EntityId, number>();

  forget(): void {
    this.laggingSpeeds.clear();
  }

  addTo(loops: Loops, around: Surroundings): void {
    const { view } = around;
    const driven = new Set(view.entities.filter(({ place }) => place === 0).map(({ parent }) => parent));
    const runs = (car: ShownEntity) => driven.has(car.id) && car.health !== 0 && around.seemsToBe(car) === 'car';
    const laggingSpeeds = new Map<EntityId, number>();
    for (const car of around.nearest(MOST_CARS, REACH_M, runs)) {
      const velocity = flat(around.inGameTime(car.velocity));
      const speed = length(velocity);
      const place = car.id === view.pawn?.parent ? {} : from(car.position, REACH_M);
      const lagging = this.laggingSpeeds.get(car.id) ?? speed;
      // The kind's own top speed, so that a boost raises the pitch.
      const topSpeed = view.propertyOf({ ...car, properties: {} }, 'topSpeed') || 1;
      const share = Math.min(MOST_SPEED_SHARE, lagging / topSpeed);
      loops.set(`engine ${car.id}`, cue('engine', { ...place, volume: 0.45 + 0.4 * share, pitch: enginePitch(share) }));

      const braking = (lagging * (1 - around.speedError) - speed) / SPEED_LAG_S;
      const crashed = braking > CRASH_BRAKING;
      laggingSpeeds.set(car.id, crashed ? speed : speed + (lagging - speed) * Math.exp(-around.seconds / SPEED_LAG_S));
      const sliding = Math.abs(dot(velocity, rightOf(car.rotation[0])));
      const squeal = Math.max(shareOf(sliding, SLIDING_SPEED), shareOf(braking, BRAKING));
      if (squeal === 0 || crashed || speed < SLOWEST_SKID) continue;
      if (!around.isOnGround(car, car.position, view.heightOf(car) / 2 + WHEELS_M)) continue;
      loops.set(`skid ${car.id}`, cue('skid', { ...place, volume: 0.8 * squeal, pitch: 0.9 + 0.2 * share }));
    }
    this.laggingSpeeds = laggingSpeeds;
  }
}

/** `share` is of the top speed. The last gear has no end, so a car that holds its top speed doesn't hunt. */
function enginePitch(share: number): number {
  const gear = Math.min(GEARS - 1, Math.floor(share * GEARS));
  return IDLE_PITCH + PITCH_RANGE * share + GEAR_RANGE * (share * GEARS - gear);
}

const shareOf = (value: number, [least, most]: readonly [number, number]) =>
  clamp((value - least) / (most - least), 0, 1);
