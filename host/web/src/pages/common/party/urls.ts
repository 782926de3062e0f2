/** The pages' addresses. They are relative, since a proxy may put the pages under a prefix. */

import type { PartyView } from '../../../client/index.js';

const query = (fields: Record<string, string>): string => new URLSearchParams(fields).toString();

export const LOBBY_URL = './';

export const partyUrl = (party: string): string => `./?${query({ party })}`;

/** The party's page, for someone who wants a seat in its game even after having left it. */
export const seatUrl = (party: string): string => `${partyUrl(party)}#join`;

export const resultUrl = (run: string): string => `./?${query({ run })}`;

/** The replay starts by following `seat`. */
export function replayUrl(run: string, seat: number | null = null): string {
  return `watch?${query({ run, ...(seat !== null && { seat: String(seat) }) })}`;
}

/** The join URL goes in the fragment, which no server or proxy sees. */
export const levelUrl = (joinUrl: string): string => `play#${query({ join: joinUrl })}`;

export const quickGameUrl = (joinUrl: string, run: string): string => `play#${query({ join: joinUrl, run })}`;

/** Null unless the member holds a seat in a game that is being played. */
export function gameUrl(party: string, { run, seat, joinUrl }: PartyView): string | null {
  if (run === null || joinUrl === null || seat === null || seat === 'gone') return null;
  return `play#${query({ join: joinUrl, party, run })}`;
}
