/**
 * The secrets of party members. A tab keeps its own, so a reload is the same player and a second tab is another.
 * The browser keeps them all, so that a tab that was closed can be opened again as the same player.
 */

import type { Membership } from '../../../client/index.js';
import { settings, tabStorage } from '../storage.js';

/** As long as the server keeps a party that nobody asks about. */
const LIFE_MS = 2 * 3600 * 1000;
const MOST_KEPT = 16;

interface Kept extends Membership {
  usedAt: number;
  /** The player has been on the party's page, where one that only pressed Play now never knew of a party. */
  hasGathered: boolean;
}

export function rememberMembership({ party, member }: Membership, { gathers = false } = {}): void {
  tabStorage.set(`member:${party}`, member);
  const used = { party, member, usedAt: Date.now(), hasGathered: gathers || hasGathered({ party, member }) };
  keep([used, ...kept().filter((other) => other.member !== member)]);
}

export function hasGathered({ member }: Membership): boolean {
  return kept().some((other) => other.member === member && other.hasGathered);
}

export function forgetMembership({ party, member }: Membership): void {
  if (tabMembership(party)?.member === member) tabStorage.set(`member:${party}`, '');
  keep(kept().filter((other) => other.member !== member));
}

export function tabMembership(party: string): Membership | null {
  const member = tabStorage.get(`member:${party}`);
  return member ? { party, member } : null;
}

/** Those of every tab, open or closed, with the last used first. */
export function browserMemberships(): Membership[] {
  return kept().map(({ party, member }) => ({ party, member }));
}

/** The lobby hears a moment late that a seat was given up, and would send its player straight back in. */
export function noteLeftRun(run: string | null): void {
  tabStorage.set('left', run ?? '');
}

export const hasLeftRun = (run: string | null): boolean => run !== null && tabStorage.get('left') === run;

function kept(): Kept[] {
  try {
    const all = JSON.parse(settings.get('memberships') ?? '[]') as Kept[];
    return all.filter(({ usedAt }) => Date.now() - usedAt < LIFE_MS);
  } catch {
    return [];
  }
}

function keep(memberships: Kept[]): void {
  settings.set('memberships', JSON.stringify(memberships.slice(0, MOST_KEPT)));
}
