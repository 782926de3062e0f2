import type { MotionChange, Mover } from '../wire.js';
import type { PoseKey } from '../pose.js';

export const keyOf = (mover: Mover): PoseKey => ('part' in mover ? mover.part : mover.prop);

/** All the motions that there are after `changes`, as a new list. */
export function changeMotions(motions: readonly MotionChange[], changes: MotionChange[]): MotionChange[] {
  const latest = new Map([...motions, ...changes].map((change) => [keyOf(change.mover), change]));
  return [...latest.values()].filter(({ motion }) => motion !== null);
}
