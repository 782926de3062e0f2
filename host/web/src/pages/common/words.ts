import type { MissionInfo, RunResult } from '../../client/index.js';

/** As `m:ss`. */
export function clockTime(seconds: number): string {
  const whole = Math.max(0, Math.ceil(seconds));
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, '0')}`;
}

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** `bestLap` and `best_lap` as `Best lap`. */
export function scoreName(key: string): string {
  const words = key.replace(/([a-z])([A-Z])/g, '$1 $2').replace(/[-_]/g, ' ');
  return words.charAt(0).toUpperCase() + words.slice(1).toLowerCase();
}

export const scoreValue = (value: number): string => String(Math.round(value * 100) / 100);

const ORDINAL_ENDINGS: Partial<Record<Intl.LDMLPluralRule, string>> = { one: 'st', two: 'nd', few: 'rd' };
const ORDINALS = new Intl.PluralRules('en', { type: 'ordinal' });

/** As `1st`. */
export const ordinal = (place: number): string => `${place}${ORDINAL_ENDINGS[ORDINALS.select(place)] ?? 'th'}`;

/** For sorting: the best placing first, and those without one last. */
export const byPlace = (a: { place?: number }, b: { place?: number }): number =>
  (a.place ?? Number.MAX_VALUE) - (b.place ?? Number.MAX_VALUE);

export function teamName(mission: MissionInfo | undefined, team: number): string {
  const name = mission?.teams[team]?.name ?? `Team ${team + 1}`;
  return name.charAt(0).toUpperCase() + name.slice(1);
}

export const seatCount = (mission: MissionInfo): number => mission.teams.reduce((sum, team) => sum + team.max, 0);

/** Whether each player is a team of its own, so that players' names say more than teams'. */
export const isFreeForAll = (mission: MissionInfo): boolean =>
  mission.mode === 'versus' && mission.teams.every((team) => team.max === 1);

export function outcomeLine(
  result: RunResult,
  mission: MissionInfo | undefined,
  nameOf: (seat: number) => string | undefined,
): string {
  switch (result.outcome) {
    case 'complete': {
      // With placings, the players of one team were in a race.
      const [first, ...level] = result.seats.length > 1 ? result.seats.filter(({ place }) => place === 1) : [];
      if (first === undefined) return 'Mission complete';
      return level.length > 0 ? 'A dead heat' : `${nameOf(first.seat) ?? `Seat ${first.seat}`} wins`;
    }
    case 'failed':
      return 'Mission failed';
    case 'won': {
      const winner = result.seats.find(({ team }) => team === result.winner);
      const player = winner && mission && isFreeForAll(mission) ? nameOf(winner.seat) : undefined;
      const team = teamName(mission, result.winner ?? 0);
      return player === undefined && team.endsWith('s') ? `${team} win` : `${player ?? team} wins`;
    }
    case 'draw':
      return 'A draw';
    case 'abandoned':
      return 'Abandoned';
    case 'error':
      return 'The mission broke down';
  }
}

export function reasonLine({ outcome, reason }: RunResult): string | null {
  if (outcome === 'error') return 'It is no fault of any player.';
  if (reason === 'forfeit') return 'Everyone else left.';
  return reason === 'timeLimit' ? 'Time ran out.' : reason;
}
