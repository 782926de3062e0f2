/** The lobby's routes. Whatever goes wrong is thrown as a `LobbyError`. */

import type {
  ErrorBody,
  ErrorCode,
  Lobby,
  LobbyLevel,
  LobbyReplay,
  LobbyResult,
  LobbyTicket,
  MadeTicket,
  Membership,
  PartyView,
} from '../../../client/index.js';

type Words = Partial<Record<ErrorCode, string>>;

const PLAIN_WORDS: Words = {
  LOBBY_CLOSED: 'This lobby is closed to visitors. Whoever runs the server can open it with --open-lobby.',
  NOT_FOUND: 'This party is over, or the invite is wrong.',
  UNKNOWN_MISSION: 'This server no longer has that mission.',
  UNAUTHORIZED: 'You are no longer in this party.',
  FORBIDDEN: 'Someone else leads the party now.',
  NO_OPEN_SEAT: 'This party is full.',
  RUN_OVER: 'That game has just ended.',
  NOT_LIVE: 'That game is still starting.',
  BAD_RUN: 'That mission cannot be played by this many players.',
  RATE_LIMITED: 'That was too much at once. Wait a few seconds.',
  CITY_BUSY: 'The server is busy just now.',
  NO_SERVER: 'No game server is running.',
};
const SEAT_WORDS: Words = {
  NO_OPEN_SEAT: 'That game has no open seat.',
  FORBIDDEN: 'Your team voted you out of that game.',
};
const TICKET_WORDS: Words = { NOT_FOUND: 'The server has lost your place in the queue.' };
const RESULT_WORDS: Words = { NOT_FOUND: 'There is no such result. It may have expired.' };
const REPLAY_WORDS: Words = {
  NOT_FOUND: 'This game has no recording.',
  BAD_RUN: 'This recording cannot be played.',
  CITY_BUSY: 'Too many replays are being watched just now.',
};

/** A refusal of the lobby, with a message for a player. */
export class LobbyError extends Error {
  constructor(
    message: string,
    /** Null if the lobby itself did not answer. */
    readonly code: ErrorCode | null,
    readonly retryable: boolean,
  ) {
    super(message);
  }

  static of(error: unknown): LobbyError {
    return error instanceof LobbyError ? error : new LobbyError('Something went wrong on this page.', null, false);
  }

  /** Whether a membership that got this answer is worth nothing any more. */
  get endsMembership(): boolean {
    return this.code === 'NOT_FOUND' || this.code === 'UNAUTHORIZED';
  }
}

const partyPath = (party: string): string => `lobby/parties/${encodeURIComponent(party)}`;
const ticketPath = (id: string): string => `lobby/tickets/${encodeURIComponent(id)}`;
const runPath = (run: string): string => `lobby/runs/${encodeURIComponent(run)}`;

export function fetchLobby(): Promise<Lobby> {
  return call('GET', 'lobby');
}

export function playLevel(mission: string): Promise<LobbyLevel> {
  return call('POST', `lobby/levels/${encodeURIComponent(mission)}/play`, { body: {} });
}

export function createParty(mission: string): Promise<Membership> {
  return call('POST', 'lobby/parties', { body: { mission } });
}

/** As one of the `returning` members if its tab is gone, and otherwise as a new one. */
export function joinParty(party: string, returning: string[]): Promise<Membership> {
  return call('POST', `${partyPath(party)}/members`, { body: { returning, waits: true } });
}

/** Answers once the party is at another revision than `after`. The member is present meanwhile. */
export function awaitParty({ party, member }: Membership, after: number, signal: AbortSignal): Promise<PartyView> {
  return call('GET', `${partyPath(party)}?after=${after}`, { member, signal });
}

/** Leaves the member as present or as away as it was. */
export function peekAtParty({ party, member }: Membership): Promise<PartyView> {
  return call('GET', `${partyPath(party)}?peek=true`, { member });
}

export function voteFor({ party, member }: Membership, mission: string): Promise<PartyView> {
  return call('PUT', `${partyPath(party)}/vote`, { member, body: { mission } });
}

export function startParty({ party, member }: Membership, bots: boolean): Promise<PartyView> {
  return call('POST', `${partyPath(party)}/start`, { member, body: { bots } });
}

export function takeSeat({ party, member }: Membership): Promise<PartyView> {
  return call('POST', `${partyPath(party)}/seat`, { member, body: {}, words: SEAT_WORDS });
}

export async function leaveParty({ party, member }: Membership): Promise<void> {
  await call('DELETE', `${partyPath(party)}/member`, { member });
}

export function createTicket(mission: string): Promise<MadeTicket> {
  return call('POST', 'lobby/tickets', { body: { mission } });
}

/** Answers once the ticket is waiting no more, or after 20 s. */
export function awaitTicket(id: string, signal?: AbortSignal): Promise<LobbyTicket> {
  return call('GET', `${ticketPath(id)}?waitS=20`, { signal, words: TICKET_WORDS });
}

export async function cancelTicket(id: string): Promise<void> {
  await call('DELETE', ticketPath(id), { keepalive: true });
}

export function fetchResult(run: string): Promise<LobbyResult> {
  return call('GET', runPath(run), { words: RESULT_WORDS });
}

export function openReplay(run: string): Promise<LobbyReplay> {
  return call('POST', `${runPath(run)}/replay`, { body: {}, words: REPLAY_WORDS });
}

interface Details {
  body?: object;
  member?: string;
  signal?: AbortSignal;
  /** The request outlives the page. */
  keepalive?: boolean;
  /** For the codes that mean something else on this route. */
  words?: Words;
}

async function call<Answer>(method: string, path: string, details: Details = {}): Promise<Answer> {
  const { body, member, signal, keepalive, words } = details;
  const response = await fetch(path, {
    method,
    headers: {
      ...(body && { 'Content-Type': 'application/json' }),
      ...(member && { Authorization: `Bearer ${member}` }),
    },
    body: body && JSON.stringify(body),
    signal,
    keepalive,
    // Through its cache, a browser makes a request wait for another tab's request to the same address.
    cache: 'no-store',
  }).catch(() => {
    throw new LobbyError('The server cannot be reached.', null, true);
  });
  const answer: unknown = response.status === 204 ? {} : await response.json().catch(() => null);
  if (response.ok && answer) return answer as Answer;
  const error = answer as ErrorBody | null;
  // An answer that was cut short, or a proxy's own, is no refusal.
  if (typeof error?.code !== 'string') throw new LobbyError('The server did not answer properly.', null, true);
  const message = words?.[error.code] ?? PLAIN_WORDS[error.code] ?? 'The server could not do that.';
  throw new LobbyError(message, error.code, error.retryable);
}
