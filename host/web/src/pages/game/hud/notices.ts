import type { Client, ErrorCode } from '../../../client/index.js';
import { el } from '../../common/dom.js';
import { Feed } from './feed.js';

const NOTICE_MS = 4500;
export const CALL_MS = 900;
/** Words this short, like those of a countdown, are shown large and only for a moment. */
export const CALL_LETTERS = 3;

/** What the server may refuse a player who is in the game. Its own words are for programmers. */
const REFUSED: Partial<Record<ErrorCode, string>> = {
  NOT_LIVE: 'Votes are taken only while the game is on',
  BAD_TARGET: 'That player is no longer in your team',
  NO_VOTE: 'That vote is over',
  VOTE_OPEN: 'Your team is already voting',
  VOTE_COOLDOWN: 'Your last vote failed. Wait a minute before the next',
};

/** What the mission and the server have just said. */
export class Notices {
  readonly lines = new Feed('notices', { most: 3, kind: 'notice' });
  readonly calls = new Feed('calls', { most: 1, kind: 'headline' });

  constructor(client: Client) {
    client.on('notice', ({ text }) => this.add(text));
    client.on('refused', ({ code }) => this.add(REFUSED[code] ?? 'That cannot be done now'));
  }

  add(text: string): void {
    if (text.length <= CALL_LETTERS) this.calls.add(el('p', 'call', text), text, CALL_MS);
    else this.lines.add(el('p', '', text), text, NOTICE_MS);
  }
}
