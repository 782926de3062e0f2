const MESSAGES = {
  left: 'You left the game.',
  finished: 'This game is over.',
  badUrl: 'This is not a join link.',
  badToken: 'This join link is not valid, or has expired.',
  seatGone: 'You no longer have a seat in this game.',
  noSuchRoom: 'This game is over, or never existed.',
  replaced: 'Your seat was taken over by another tab or device.',
  roomClosed: 'The game was closed.',
  roomFull: 'This game is full.',
  malformed: 'The game and its server did not understand each other.',
  unreachable: 'The game server cannot be reached.',
  udpBlocked:
    'The game server cannot be reached: UDP is blocked or unsupported here, or the server is down. ' +
    'Falling back to WebSocket from an HTTPS page needs a server with TLS.',
  connectionLost: 'The connection was lost and did not come back in time.',
  loadFailed: 'The map could not be loaded.',
};

export type RefusalReason = keyof typeof MESSAGES;

/** The close codes after which coming back is useless. Any other is worth a retry. */
const FINAL_CLOSES: Partial<Record<number, RefusalReason>> = {
  1009: 'malformed',
  4400: 'malformed',
  4401: 'badToken',
  4403: 'seatGone',
  4404: 'noSuchRoom',
  4409: 'replaced',
  4410: 'roomClosed',
  4503: 'roomFull',
};

/** Why a client is not in its room. The message is fit to show to a player. */
export class Refusal extends Error {
  override readonly name = 'Refusal';

  constructor(
    readonly reason: RefusalReason,
    /** The server's own words, or the cause. */
    readonly detail = '',
  ) {
    super(MESSAGES[reason]);
  }

  /** Null for a close that may be retried. */
  static ofClose(code: number, detail: string): Refusal | null {
    const reason = FINAL_CLOSES[code];
    return reason ? new Refusal(reason, detail) : null;
  }

  /** `error` itself if it is a refusal, else one that has it as its detail. */
  static of(error: unknown, reason: RefusalReason): Refusal {
    if (error instanceof Refusal) return error;
    return new Refusal(reason, error instanceof Error ? error.message : String(error));
  }
}
