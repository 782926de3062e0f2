import type { MissionInfo, RunResult } from '../../client/index.js';
import { embedding } from '../common/embedding.js';
import { tabStorage } from '../common/storage.js';

export interface Ticket {
  joinUrl: string;
  /** The lobby's party and run, if the player came from there. Quick play has a run and no party. */
  party: string | null;
  run: string | null;
}

/** All that the result screen needs. */
export interface Kept {
  result: RunResult;
  mission: MissionInfo;
  names: [seat: number, name: string][];
  seat: number | null;
}

/**
 * Reads the page's fragment, and moves it into the tab's storage for a reload. Left in the address bar, it would be
 * sent to friends, who would take the seat from its owner.
 */
export function takeTicket(): Ticket | null {
  const fragment = location.hash.slice(1);
  // A replay's frame shares the tab's storage with the game that the Back button leads to.
  const moves = fragment !== '' && embedding.tool === undefined;
  if (moves && tabStorage.set('ticket', fragment)) history.replaceState(null, '', location.pathname);
  const fields = new URLSearchParams(fragment || (tabStorage.get('ticket') ?? ''));
  const joinUrl = fields.get('join');
  return joinUrl ? { joinUrl, party: fields.get('party'), run: fields.get('run') } : null;
}

/** For a reload, when the room may have closed. */
export function keepResult({ joinUrl }: Ticket, kept: Kept): void {
  tabStorage.set('result', JSON.stringify({ joinUrl, kept }));
}

export function keptResult({ joinUrl }: Ticket): Kept | null {
  const stored = JSON.parse(tabStorage.get('result') ?? 'null') as { joinUrl: string; kept: Kept } | null;
  return stored?.joinUrl === joinUrl ? stored.kept : null;
}
