import type { ErrorBody, ErrorCode, Lobby, LobbyLevel, Membership, PartyView } from '../../client/index.js';

const PLAIN_WORDS: Partial<Record<ErrorCode, string>> = {
  LOBBY_CLOSED: 'This server’s lobby is closed to you.',
  NOT_FOUND: 'This party is over, or the invite is wrong.',
  UNAUTHORIZED: 'You are no longer in this party.',
  NO_OPEN_SEAT: 'There is no open seat.',
  RUN_OVER: 'This run is over.',
  NOT_LIVE: 'This run is just starting. Try again in a few seconds.',
  BAD_RUN: 'The run cannot start like this.',
  RATE_LIMITED: 'Too many requests. Wait a moment and try again.',
  CITY_BUSY: 'Every server is busy. Try again in a moment.',
  NO_SERVER: 'No game server is running.',
};

/** A refusal of the lobby: `message` for a player, and `detail` in the server's own words. */
export class LobbyError extends Error {
  constructor(
    message: string,
    readonly detail: string,
    readonly retryable: boolean,
  ) {
    super(message);
  }
}

export const fetchLobby = () => call<Lobby>('lobby');
export const createParty = (mission: string) => call<Membership>('lobby/parties', { mission });
export const joinParty = (party: string) => call<Membership>(`${partyPath(party)}/members`, {});
export const fetchParty = ({ party, member }: Membership) => call<PartyView>(partyPath(party), null, member);
export const playLevel = (mission: string) => call<LobbyLevel>(`lobby/levels/${encodeURIComponent(mission)}/play`, {});

export function startParty({ party, member }: Membership, bots: boolean): Promise<PartyView> {
  return call(`${partyPath(party)}/start`, { bots }, member);
}

const partyPath = (party: string) => `lobby/parties/${encodeURIComponent(party)}`;

/** A POST when there is a body. */
async function call<Answer>(path: string, body: object | null = null, token?: string): Promise<Answer> {
  const response = await fetch(path, {
    method: body ? 'POST' : 'GET',
    headers: {
      ...(body && { 'Content-Type': 'application/json' }),
      ...(token && { Authorization: `Bearer ${token}` }),
    },
    body: body && JSON.stringify(body),
  }).catch(() => {
    throw new LobbyError('The server cannot be reached.', '', true);
  });
  const answer: unknown = await response.json().catch(() => null);
  if (response.ok && answer) return answer as Answer;
  const error = answer as ErrorBody | null;
  // An answer that was cut short, or a proxy's own, is no refusal.
  if (typeof error?.code !== 'string') {
    throw new LobbyError('The server did not answer properly.', `HTTP ${response.status}`, true);
  }
  throw new LobbyError(PLAIN_WORDS[error.code] ?? 'The server refused.', error.message, error.retryable);
}
