import type * as wit from './host/types.js';
import { type Place, poseOf, positionOf, type Vec3 } from './math.js';

/**
 * A ball, or a box by the middle of its underside.
 *
 * @example
 * ```ts
 * // In `roundStart`: an aura that goes with the medic.
 * const medic = run.spawnPerson('civilian', run.marker('tent'));
 * const aura = run.addZone('aura', { center: Vec3.ZERO, radius: 5 }, medic);
 *
 * // In `tick`:
 * for (const seat of aura.seats()) seat.pawn?.heal(0.1);
 * ```
 * @group areas
 */
export type Area = { center: Place; radius: number } | { floor: Place; size: Vec3 };

export function areaToWit(area: Area): wit.Area {
  return 'center' in area
    ? { tag: 'ball', val: { center: positionOf(area.center), radius: area.radius } }
    : { tag: 'block', val: { floor: poseOf(area.floor), size: area.size } };
}
