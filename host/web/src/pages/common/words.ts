/** The one way in which every page names teams, players, scores and outcomes. */

import type { MissionInfo, RunResult, ScoreLabel, Scorer } from '../../client/index.js';

export type Scores = RunResult['scores'];
export type ScoreColumn = Omit<ScoreLabel, 'of'>;
export type SeatNames = (seat: number) => string | undefined;

/** As `m:ss`. */
export function clockTime(seconds: number): string {
  const whole = Math.max(0, Math.ceil(seconds));
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, '0')}`;
}

/** As `m:ss.hh`. */
function stopwatchTime(seconds: number): string {
  const hundredths = Math.round(Math.abs(seconds) * 100);
  const sign = seconds < 0 && hundredths > 0 ? '-' : '';
  return `${sign}${clockTime(Math.floor(hundredths / 100))}.${String(hundredths % 100).padStart(2, '0')}`;
}

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

const capitalized = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** `bestLap` and `best_lap` as `Best lap`. */
export function scoreName(key: string): string {
  const words = key.replace(/([a-z])([A-Z])/g, '$1 $2').replace(/[-_.]/g, ' ');
  return capitalized(words.toLowerCase());
}

export const scoreValue = (value: number): string => String(Math.round(value * 100) / 100);

/**
 * The columns for the scores of seats, of teams or of the run: those that the mission labels, in its order, and then
 * any other that is among `scoresSeen`. A seat's score named `place` is no column, since it shows as its placing.
 */
export function scoreColumns(mission: MissionInfo | undefined, of: Scorer, scoresSeen: Scores[]): ScoreColumn[] {
  const labelled = mission?.scores?.filter((label) => label.of === of) ?? [];
  const others = new Set(scoresSeen.flatMap((scores) => Object.keys(scores)));
  for (const { name } of labelled) others.delete(name);
  if (of === 'seat') others.delete('place');
  return [...labelled, ...[...others].sort().map((name) => ({ name, label: scoreName(name), time: false }))];
}

/** A score that was never set is 0, unless it is a time. */
export function scoreText(column: ScoreColumn, value: number | undefined): string {
  // Looking up a score named `constructor` finds a function.
  if (typeof value !== 'number') return column.time ? '–' : '0';
  return column.time ? stopwatchTime(value) : scoreValue(value);
}

export const scoreTexts = (columns: ScoreColumn[], scores: Scores | undefined): string[] =>
  columns.map((column) => scoreText(column, scores?.[column.name]));

/** A result keeps the teams' scores among the run's, as `team0.points`. */
export function splitScores(scores: Scores): { run: Scores; teams: Map<number, Scores> } {
  const run: Scores = {};
  const teams = new Map<number, Scores>();
  for (const [key, value] of Object.entries(scores)) {
    const [, team, name] = /^team(\d+)\.(.+)$/.exec(key) ?? [];
    if (name === undefined) run[key] = value;
    else teams.set(Number(team), { ...teams.get(Number(team)), [name]: value });
  }
  return { run, teams };
}

const ORDINAL_ENDINGS: Partial<Record<Intl.LDMLPluralRule, string>> = { one: 'st', two: 'nd', few: 'rd' };
const ORDINALS = new Intl.PluralRules('en', { type: 'ordinal' });

/** As `1st`. */
export const ordinal = (place: number): string => `${place}${ORDINAL_ENDINGS[ORDINALS.select(place)] ?? 'th'}`;

interface Placed {
  place?: number;
  scores: Scores;
}

/** Missions of release 0.1 had no placings, and kept a score named `place`. */
export function placeOf({ place, scores }: Placed): number | undefined {
  const kept = scores.place;
  return place ?? (kept !== undefined && Number.isInteger(kept) && kept > 0 ? kept : undefined);
}

/** For sorting: the best placing first, and those without one last. */
export const byPlace = (a: Placed, b: Placed): number =>
  (placeOf(a) ?? Number.MAX_VALUE) - (placeOf(b) ?? Number.MAX_VALUE);

export function teamName(mission: MissionInfo | undefined, team: number): string {
  return capitalized(mission?.teams[team]?.name ?? `Team ${team + 1}`);
}

/** The names in the same order, with namesakes numbered from the second on: `Ada`, `Ada (2)`. */
export function distinctNames(names: readonly string[]): string[] {
  const asRead = (name: string) => name.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ').trim();
  const given = new Set(names.map(asRead));
  const used = new Set<string>();
  return names.map((name) => {
    let distinct = name;
    const isTaken = () => used.has(asRead(distinct)) || (distinct !== name && given.has(asRead(distinct)));
    for (let number = 2; isTaken(); number++) distinct = `${name} (${number})`;
    used.add(asRead(distinct));
    return distinct;
  });
}

/** What to call each of a result's seats. */
export function resultNames({ seats }: RunResult, names?: SeatNames): SeatNames {
  const distinct = distinctNames(seats.map(({ seat, account }) => names?.(seat) ?? account));
  return (seat) => distinct[seats.findIndex((entry) => entry.seat === seat)];
}

export const seatCount = (mission: MissionInfo): number => mission.teams.reduce((sum, team) => sum + team.max, 0);

/** Whether each player is a team of its own, so that players' names say more than teams'. */
export const isFreeForAll = (mission: MissionInfo): boolean =>
  mission.mode === 'versus' && mission.teams.every((team) => team.max === 1);

/** A result's headline. A player that `names` doesn't know goes by its account. */
export function outcomeWords(result: RunResult, mission: MissionInfo | undefined, names?: SeatNames): string {
  const nameOf = resultNames(result, names);
  switch (result.outcome) {
    case 'complete': {
      // With placings, the players of one team were in a race.
      const [first, ...level] = result.seats.length > 1 ? result.seats.filter(({ place }) => place === 1) : [];
      if (first === undefined) return 'Mission complete';
      return level.length > 0 ? 'A dead heat' : `${nameOf(first.seat) ?? 'The first'} wins`;
    }
    case 'failed':
      return 'Mission failed';
    case 'won': {
      // A team of one may have had an earlier seat, whose place was taken.
      const winner = result.seats.findLast(({ team }) => team === result.winner);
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
