import type { Client, RosterSeat, VoteInfo } from '../../../client/index.js';

/** The server never lets one player alone remove another. */
const FEWEST_VOTERS = 2;

/** The team's vote to remove a player, which the ballot and the menu both go by. */
export class Votes {
  open: (VoteInfo & { endsAt: number }) | null = null;

  constructor(private readonly client: Client) {
    // Without a connection it can't be answered, and its time left is unknown.
    client.on('status', () => (this.open = null));
    client.on('vote', (vote) => {
      this.open = vote.status === 'open' ? { ...vote, endsAt: performance.now() + vote.endsInS * 1000 } : null;
    });
  }

  /** Whether the player can open a vote about this seat now, with enough people there to pass it. */
  couldRemove(target: RosterSeat): boolean {
    const { welcome, phase, roster, status } = this.client;
    if (!welcome?.run || phase?.phase !== 'live' || status.is !== 'connected' || this.open) return false;
    if (target.seat === welcome.seat || target.team !== welcome.team || target.state === 'gone') return false;
    const voters = roster.seats.filter(
      ({ seat, team, bot, state }) => seat !== target.seat && team === target.team && !bot && state === 'present',
    );
    return voters.length >= FEWEST_VOTERS;
  }
}

const votesByClient = new WeakMap<Client, Votes>();

/** The client's one `Votes`, which knows of those since the first call. */
export function votesOf(client: Client): Votes {
  const votes = votesByClient.get(client) ?? new Votes(client);
  votesByClient.set(client, votes);
  return votes;
}
