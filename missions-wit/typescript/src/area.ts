import type * as wit from './host/types.js';
import { type Place, poseOf, positionOf, type Vec3 } from './math.js';

/** A ball, or a box by the middle of its underside. */
export type Area = { center: Place; radius: number } | { floor: Place; size: Vec3 };

export function areaToWit(area: Area): wit.Area {
  return 'center' in area
    ? { tag: 'ball', val: { center: positionOf(area.center), radius: area.radius } }
    : { tag: 'block', val: { floor: poseOf(area.floor), size: area.size } };
}
