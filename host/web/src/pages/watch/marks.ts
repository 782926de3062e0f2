import { clockTime, distinctNames } from '../common/words.js';
import type { Controls, Note, Seat } from './replay.js';

/** What a moderator looks for, and its colour. */
const INCIDENTS: Partial<Record<string, string>> = { teamKill: '#ff7068', sabotage: '#c79bff', vote: '#ffc24b' };
const OTHER_COLOR = '#a2aec2';
/** An incident is judged by what led up to it. */
const LEAD_S = 3;

/** A note as the timeline and the list show it. */
export interface Mark {
  atS: number;
  text: string;
  color: string;
  incident: boolean;
  /** What a click on it does. */
  visit: Partial<Controls>;
}

export function markOf({ atS, kind, text, seat }: Note, names: string[]): Mark {
  const color = INCIDENTS[kind];
  // A note without a seat may be in the mission's own words, where a seat could be anything.
  const named =
    seat === null
      ? text.charAt(0).toUpperCase() + text.slice(1)
      : text.replace(/^vote/, 'Vote').replace(/\bseat (\d+)/g, (words, index) => names[Number(index)] ?? words);
  const visit = { atS: Math.max(0, atS - (color ? LEAD_S : 0)), ...(color && seat !== null && { follow: seat }) };
  return { atS, text: named, color: color ?? OTHER_COLOR, incident: color !== undefined, visit };
}

/** As the game names them. */
export function seatNames(seats: Seat[]): string[] {
  return distinctNames(seats.map(({ name, bot }, seat) => name ?? `${bot ? 'Bot' : 'Player'} ${seat + 1}`));
}

/** Rounded down, as a player's clock is, where the game's countdowns round up. */
export const playTime = (seconds: number): string => clockTime(Math.floor(seconds));
