import type * as wit from './host/types.js';
import type { Team } from './seat.js';

/**
 * Who attacks whom: the hostile attack every team, and teams attack the hostile and each other.
 *
 * @group entities
 */
export type Side = 'neutral' | 'hostile' | Team;

export function sideToWit(side: Side): wit.Side {
  return side === 'neutral' || side === 'hostile' ? { tag: side } : { tag: 'team', val: side.index };
}
