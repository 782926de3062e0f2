import type { MissionInfo, Roster } from '../../../client/index.js';
import { seatCount } from '../../common/words.js';

/** What becomes of a friend who opens the invite now. */
export function inviteWords(mission: MissionInfo, { seats }: Roster): string {
  const taken = seats.filter(({ state }) => state !== 'gone');
  const hasBot = taken.some(({ bot }) => bot);
  if (mission.joinInProgress === 'never') return 'This game has begun, so a friend waits for the next one.';
  if (!hasBot && taken.length >= seatCount(mission)) return 'This game is full, so a friend waits for the next one.';
  const joins = hasBot ? 'A friend takes a bot’s place' : 'A friend joins this game';
  // A client isn't told when the checkpoint has passed.
  return mission.joinInProgress === 'always' ? `${joins}.` : `${joins}, or after a checkpoint waits for the next game.`;
}
