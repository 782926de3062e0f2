import type { Membership } from '../../client/index.js';
import { tabStorage } from '../common/storage.js';

/** A membership belongs to a tab, so that a reload keeps its place and a second tab is a second player. */
export function rememberMembership({ party, member }: Membership): void {
  tabStorage.set(`member:${party}`, member);
}

export function forgetMembership(party: string): void {
  tabStorage.set(`member:${party}`, '');
}

export function knownMembership(party: string): Membership | null {
  const member = tabStorage.get(`member:${party}`);
  return member ? { party, member } : null;
}
