import { tabStorage } from '../common/storage.js';

export interface Ticket {
  joinUrl: string;
  /** The lobby's party, if the player came from one. */
  party: string | null;
}

/**
 * Reads the page's fragment, and moves it into the tab's storage for a reload. Left in the address bar, it would be
 * sent to friends, who would take the seat from its owner.
 */
export function takeTicket(): Ticket | null {
  const fragment = location.hash.slice(1);
  if (fragment && tabStorage.set('ticket', fragment)) history.replaceState(null, '', location.pathname);
  const fields = new URLSearchParams(fragment || (tabStorage.get('ticket') ?? ''));
  const joinUrl = fields.get('join');
  return joinUrl ? { joinUrl, party: fields.get('party') } : null;
}
