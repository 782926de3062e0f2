import type { MissionInfo, RunResult, Scorer, SeatResult } from '../../client/index.js';
import { el, type Child } from '../common/dom.js';
import {
  clockTime,
  counted,
  ordinal,
  outcomeWords,
  placeOf,
  scoreColumns,
  scoreText,
  splitScores,
  teamName,
  type Scores,
} from '../common/words.js';
import { badge, twoLines } from './parts.js';
import { column, Table } from './table.js';
import type { RunRecord } from './wire.js';
import { amount, dateAndTime, reasonOf, seconds, verdictOf } from './words.js';

type Fact = [name: string, value: Child];
/** Unknown for a version that is no longer the current one. */
type Mission = MissionInfo | undefined;

/** All that the API knows of a run. Teams and scores are named as its players saw them. */
export function runFacts(run: RunRecord, mission: Mission): Child[] {
  const { result } = run;
  const isError = result?.outcome === 'error';
  const facts: Fact[] = [
    ['Run', el('code', '', run.id)],
    ['Outcome', badge(...verdictOf(run))],
    ['Why', !isError && reasonOf(run) + (run.reason ? ` (${run.reason})` : '')],
    ['Mission', `${run.mission}@${run.version}`],
    ['Server', run.server],
    ['Practice', run.practice && 'Pay nothing for it'],
    ['Metadata', run.metadata !== null && el('code', '', JSON.stringify(run.metadata))],
    ['Roster', !result && run.roster.map(({ account }) => account).join(', ')],
    ['Moves', run.moves > 0 && String(run.moves)],
    ['Opened', dateAndTime(run.openedAt)],
    ['Ended', run.endedAt && dateAndTime(run.endedAt)],
    ['Last heard', run.status === 'lost' && dateAndTime(run.lastHeardAt)],
    ['Open seats', run.open.map((seats, team) => `${seats} in ${teamName(mission, team)}`).join(', ')],
    ...(result ? resultFacts(result, mission) : []),
  ];
  const rows = facts.flatMap(([name, value]) => (value ? [el('dt', 'dim', name), el('dd', '', value)] : []));
  return [
    el('dl', 'facts', ...rows),
    isError && el('pre', '', reasonOf(run)),
    result && seatTable(result.seats, mission),
  ];
}

function resultFacts(result: RunResult, mission: Mission): Fact[] {
  const { durationS, attempts, params, guest, digest } = result;
  const { run, teams } = splitScores(result.scores);
  return [
    ['Result', outcomeWords(result, mission)],
    ['Played', `${clockTime(Math.round(durationS))}, ${counted(attempts, 'attempt')}`],
    ['Scores', scoreList(mission, 'run', run)],
    ...[...teams].map(([team, scores]): Fact => [teamName(mission, team), scoreList(mission, 'team', scores)]),
    ['Guest', guest && 'Started from the lobby, or by a creator'],
    ['Params', el('code', '', JSON.stringify(params))],
    ['Digest', el('code', '', digest)],
  ];
}

function scoreList(mission: Mission, of: Scorer, scores: Scores): string {
  return scoreColumns(mission, of, [scores])
    .map((score) => `${score.label} ${scoreText(score, scores[score.name])}`)
    .join(' · ');
}

function seatTable(seats: SeatResult[], mission: Mission): HTMLElement {
  const table = new Table<SeatResult>('Seats', ({ seat }) => String(seat), [
    column(
      'Account',
      (seat) => seat,
      ({ account, seat, team, bot }) =>
        twoLines(account, `seat ${seat} · ${teamName(mission, team)}${bot ? ' · bot' : ''}`),
    ),
    column('Scores', ({ scores }) => scoreList(mission, 'seat', scores) || '–'),
    column('Connected', ({ connectedS }) => seconds(connectedS)),
    column('Idle', ({ idleS }) => seconds(idleS)),
    column('Notes', (seat) => notesOn(seat).filter(Boolean).join(' · ') || '–'),
  ]);
  table.rows.show(seats);
  return table.element;
}

function notesOn(seat: SeatResult): (string | false)[] {
  const place = placeOf(seat);
  return [
    place !== undefined && `came ${ordinal(place)}`,
    seat.joinedS !== null && `added at ${seconds(seat.joinedS)}`,
    seat.leftS !== null && `left at ${seconds(seat.leftS)}`,
    seat.kicked === true && 'kicked',
    seat.votedOut && `voted out, with ${counted(seat.outsideYesVotes, 'vote')} from outside its party`,
    seat.teamDamage > 0 && `${amount(seat.teamDamage)} team damage`,
    seat.teamKills > 0 && counted(seat.teamKills, 'team kill'),
    seat.sabotage > 0 && `sabotaged ${counted(seat.sabotage, 'attempt')}`,
  ];
}
