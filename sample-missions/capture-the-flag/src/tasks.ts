import type { Anchor, Seat, Verb } from 'runhost-sdk';
import type { Flag } from './flag.js';

export interface Task {
  text: string;
  verb: Verb;
  at: Anchor;
  label: string;
}

/** The most useful thing that a seat can do now. It is advice to a player, and all that a bot knows of the game. */
export function taskFor(seat: Seat, own: Flag, theirs: Flag, canCapture: boolean): Task {
  if (theirs.carrier === seat) {
    if (canCapture) return { text: 'Bring the flag to your base', verb: 'reach', at: own.base, label: 'Base' };
    // With no teammate to win the team's flag back, the carrier has to.
    if (seat.team.seats().length > 1) {
      return { text: 'Keep the flag until yours is back', verb: 'hold', at: own.base, label: 'Base' };
    }
  }
  const thief = own.carrier?.pawn;
  if (thief) return { text: 'Stop the thief', verb: 'attack', at: thief, label: 'Thief' };
  if (own.state.is === 'dropped') return { text: 'Return your flag', verb: 'reach', at: own.prop, label: 'Your flag' };
  const carrier = theirs.carrier?.pawn;
  if (carrier) return { text: 'Cover the carrier', verb: 'reach', at: carrier, label: 'Carrier' };
  return { text: `Take the ${theirs.team.name} flag`, verb: 'reach', at: theirs.prop, label: 'Flag' };
}
