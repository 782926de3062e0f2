import type { ShownEntity, View } from '../../../../client/index.js';
import { flat, length, sub } from '../../../../client/math.js';
import type { Carry } from './figure.js';

/** A prop that is no larger than this any way is carried in one hand. */
const MOST_IN_HAND_M = 0.7;
/** Others' loads are interpolated apart from them, and stray by this much. */
const STRAY_M = 0.15;

/**
 * How a person is seen to hold a prop. The server has one that is simply attached over the person's head. Null for any
 * other, which stays where the mission has fixed it.
 */
export function carryOf(load: ShownEntity, view: View): Carry | null {
  const carrier = view.entity(load.parent);
  const kind = carrier && view.kindOf(load);
  if (!carrier || kind?.is !== 'prop' || view.kindOf(carrier)?.is !== 'person') return null;
  const offset = sub(load.position, carrier.position);
  if (length(flat(offset)) > STRAY_M || offset[1] - kind.size[1] / 2 < view.heightOf(carrier) + 0.05) return null;
  return Math.max(...kind.size) <= MOST_IN_HAND_M ? 'inHand' : 'overhead';
}
