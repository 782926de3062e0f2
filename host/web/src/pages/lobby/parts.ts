/** What the lobby's two screens share. */

import type { MissionInfo } from '../../client/index.js';
import { el, fill, withRole } from '../common/dom.js';
import { settings } from '../common/storage.js';
import { seatCount } from '../common/words.js';
import { LobbyError } from './api.js';

export const MODE_COLORS = { coop: '#5fe08f', versus: '#ff8a70', level: '#6cb8ff' };

export function modeLine(mission: MissionInfo): string {
  if (mission.mode === 'level') return 'Free roam';
  return `${mission.mode === 'coop' ? 'Co-op' : 'Versus'} · up to ${seatCount(mission)}`;
}

/** The join URL goes in the fragment, which no server or proxy sees. */
export function gameUrl(joinUrl: string, party?: string): string {
  return `play#${new URLSearchParams({ join: joinUrl, ...(party && { party }) }).toString()}`;
}

export const partyUrl = (party: string): string => `./?${new URLSearchParams({ party }).toString()}`;

export function botsChoice(): { element: HTMLElement; wanted: () => boolean } {
  const box = Object.assign(el('input'), { type: 'checkbox', checked: settings.get('bots') !== 'no' });
  box.addEventListener('change', () => settings.set('bots', box.checked ? 'yes' : 'no'));
  return { element: el('label', 'choice', box, 'Bots fill empty seats'), wanted: () => box.checked };
}

/** Where a refusal is shown. */
export class Problem {
  readonly element = Object.assign(withRole('alert', el('div', 'problem')), { hidden: true });

  show(error: unknown): void {
    const detail = error instanceof LobbyError && error.detail;
    const message = error instanceof Error ? error.message : String(error);
    fill(this.element, el('strong', '', message), detail && el('p', 'dim', detail));
    this.element.hidden = false;
  }

  clear(): void {
    this.element.hidden = true;
  }
}

/** Runs `refresh` now, and again `everyMs` after each, until it returns false. */
export async function poll(everyMs: number, refresh: () => Promise<boolean>): Promise<void> {
  while (await refresh()) await new Promise((resolve) => setTimeout(resolve, everyMs));
}
