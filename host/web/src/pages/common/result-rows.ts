import type { MissionInfo, RunResult, SeatResult } from '../../client/index.js';
import {
  byPlace,
  clockTime,
  isFreeForAll,
  placeOf,
  resultNames,
  scoreColumns,
  scoreText,
  scoreTexts,
  splitScores,
  teamName,
  type SeatNames,
} from './words.js';

/** A result, and what it takes to put it into words. */
export interface ShownResult {
  result: RunResult;
  mission: MissionInfo;
  names: SeatNames;
  /** The reader's own. */
  seat: number | null;
}

export interface ResultRow {
  team: number;
  name: string;
  note: string;
  place?: number;
  cells: string[];
  own: boolean;
  gone: boolean;
}

export interface ResultSheet {
  heads: string[];
  rows: ResultRow[];
}

/** The teams' scores, the winner's first. Null if they have none, or if each team is one player. */
export function teamSheet({ result, mission }: ShownResult): ResultSheet | null {
  const { teams } = splitScores(result.scores);
  const columns = scoreColumns(mission, 'team', [...teams.values()]);
  if (columns.length === 0 || isFreeForAll(mission)) return null;
  const rows = [...new Set([...result.seats.map(({ team }) => team), ...teams.keys()])]
    .sort((a, b) => teamRank(result, a) - teamRank(result, b))
    .map((team) => ({
      team,
      name: teamName(mission, team),
      note: team === result.winner ? 'winner' : '',
      cells: scoreTexts(columns, teams.get(team)),
      own: false,
      gone: false,
    }));
  return { heads: columns.map(({ label }) => label), rows };
}

/** The players by their placings, then team by team. Those who didn't stay come after those who did. */
export function seatSheet({ result, mission, names, seat: own }: ShownResult): ResultSheet {
  const { teams } = splitScores(result.scores);
  const seats = result.seats.filter((seat) => !onlyStoodIn(seat));
  const columns = scoreColumns(
    mission,
    'seat',
    seats.map(({ scores }) => scores),
  );
  const teamColumns = isFreeForAll(mission) ? scoreColumns(mission, 'team', [...teams.values()]) : [];
  const hasTeamKills = seats.some(({ teamKills }) => teamKills > 0);
  const nameOf = resultNames(result, names);
  const isGone = ({ leftS }: SeatResult) => leftS !== null;
  const mainScore = ({ scores }: SeatResult) => (columns[0]?.time === false ? (scores[columns[0].name] ?? 0) : 0);
  const order = (a: SeatResult, b: SeatResult) =>
    byPlace(a, b) ||
    teamRank(result, a.team) - teamRank(result, b.team) ||
    Number(isGone(a)) - Number(isGone(b)) ||
    mainScore(b) - mainScore(a);
  const rows = seats.toSorted(order).map((seat) => ({
    team: seat.team,
    name: nameOf(seat.seat) ?? seat.account,
    note: [seat.seat === own && 'you', attendance(seat)].filter(Boolean).join(', '),
    place: placeOf(seat),
    cells: [
      ...scoreTexts(teamColumns, teams.get(seat.team)),
      ...scoreTexts(columns, seat.scores),
      ...(hasTeamKills ? [String(seat.teamKills)] : []),
    ],
    own: seat.seat === own,
    gone: isGone(seat),
  }));
  const heads = [...teamColumns, ...columns].map(({ label }) => label);
  return { heads: hasTeamKills ? [...heads, 'Team kills'] : heads, rows };
}

/** The run's time and its own scores, each with its label. */
export function runFacts({ result, mission }: ShownResult): [label: string, value: string][] {
  const { run } = splitScores(result.scores);
  const facts: [string, string][] = [['Duration', clockTime(Math.round(result.durationS))]];
  if (result.attempts > 1) facts.push(['Attempts', String(result.attempts)]);
  for (const column of scoreColumns(mission, 'run', [run])) {
    facts.push([column.label, scoreText(column, run[column.name])]);
  }
  return facts;
}

const teamRank = ({ winner }: RunResult, team: number): number => (team === winner ? -1 : team);

/** A bot that kept a place for somebody, and did nothing worth a row. */
function onlyStoodIn({ bot, leftS, votedOut, teamKills, scores }: SeatResult): boolean {
  return bot && leftS !== null && !votedOut && teamKills === 0 && Object.values(scores).every((score) => score === 0);
}

function attendance({ bot, votedOut, joinedS, leftS, connectedS }: SeatResult): string {
  if (votedOut) return 'voted out';
  if (leftS === null) return joinedS === null || joinedS < 1 ? '' : `joined at ${clockTime(joinedS)}`;
  if (bot) return `replaced at ${clockTime(leftS)}`;
  return connectedS === 0 ? 'did not play' : `left at ${clockTime(leftS)}`;
}
