/** What the lobby's screens share. */

import type { MissionInfo } from '../../client/index.js';
import { button, el, fill, link, onChange, withRole } from '../common/dom.js';
import { LobbyError } from '../common/party/api.js';
import { LOBBY_URL } from '../common/party/urls.js';
import { seatCount } from '../common/words.js';

export const MODE_COLORS = { coop: '#5fe08f', versus: '#ff8a70', level: '#6cb8ff' };
export const OUTCOME_TONES = { complete: 'good', won: 'good', failed: 'bad', error: 'bad', draw: '', abandoned: 'dim' };

export function modeLine(mission: MissionInfo): string {
  if (mission.mode === 'level') return 'Free roam';
  return `${mission.mode === 'coop' ? 'Co-op' : 'Versus'} · up to ${seatCount(mission)}`;
}

export const backLink = (): HTMLElement => link('← All missions', 'back', LOBBY_URL);

/** The same number for the same text, to vary a look with. */
export function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (const letter of text) hash = Math.imul(hash ^ letter.charCodeAt(0), 0x01000193);
  return hash >>> 0;
}

/** Where a refusal is shown. */
export class Problem {
  readonly element = Object.assign(withRole('alert', el('div', 'problem')), { hidden: true });
  private retry: (() => void) | undefined;
  // A screen reader would announce the same words again each time that they were written.
  private readonly render = onChange(({ message, offersRetry }: { message: string; offersRetry: boolean }) =>
    fill(this.element, el('strong', '', message), offersRetry && button('Try again', '', () => this.tryAgain())),
  );

  /** `retry` is offered only if it can help. */
  show(thrown: unknown, retry?: () => void): void {
    const { message, retryable, code } = LobbyError.of(thrown);
    const mayPass = retryable || code === 'NO_OPEN_SEAT';
    this.retry = retry;
    this.render({ message, offersRetry: mayPass && retry !== undefined });
    this.element.hidden = false;
  }

  clear(): void {
    this.element.hidden = true;
  }

  private tryAgain(): void {
    this.clear();
    this.retry?.();
  }
}
