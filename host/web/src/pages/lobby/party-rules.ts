/** What a party can do, as the server will decide it, so that the page offers nothing that would be refused. */

import type { MissionInfo, PartyView } from '../../client/index.js';
import { seatCount } from '../common/words.js';

/** Whether that many players, dealt round the teams one by one, are too few for a run. */
export function needsBots({ mode, teams }: MissionInfo, players: number): boolean {
  const dealt = teams.map((team) => ({ ...team, size: 0 }));
  for (let player = 0; player < players; player++) {
    const [smallest] = dealt.filter(({ size, max }) => size < max).sort((a, b) => a.size - b.size);
    if (smallest) smallest.size++;
  }
  const inPlay = dealt.filter(({ size }) => size > 0);
  return inPlay.some(({ size, min }) => size < min) || (mode === 'versus' && inPlay.length < 2);
}

/** Why the party can't play the mission, or null if it can. */
export function whyTooSmall(mission: MissionInfo, players: number): string | null {
  const places = seatCount(mission);
  return places < players ? `Only for ${places}, and you are ${players}` : null;
}

/**
 * - `gather`: no game is on.
 * - `enter`: the member holds a seat, and goes to it.
 * - `takeSeat`: it has had none in this game, and one is open.
 * - `mayRejoin`: it was in this game, and gets back in only by asking.
 * - `wait`: there is no seat for it.
 */
export type Standing = 'gather' | 'enter' | 'takeSeat' | 'mayRejoin' | 'wait';

/** `hasLeft` is the page's own knowledge, which is ahead of the server's. */
export function standingOf(
  { playing, open, seat }: Pick<PartyView, 'playing' | 'open' | 'seat'>,
  hasLeft: boolean,
): Standing {
  if (!playing) return 'gather';
  if (seat === null) return open ? 'takeSeat' : 'wait';
  if (seat !== 'gone' && !hasLeft) return 'enter';
  return open || seat === 'dropped' ? 'mayRejoin' : 'wait';
}
