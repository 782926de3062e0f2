import type * as wit from './host/types.js';
import { Seat, type Team } from './seat.js';

/**
 * Who is shown something.
 *
 * @group hud
 */
export type Audience = 'everyone' | Team | Seat;

export function audienceToWit(audience: Audience): wit.Audience {
  if (audience === 'everyone') return { tag: audience };
  return { tag: audience instanceof Seat ? 'seat' : 'team', val: audience.index };
}
