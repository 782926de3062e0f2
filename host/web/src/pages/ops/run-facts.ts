import type { RunResult, SeatResult } from '../../client/index.js';
import { el, type Child } from '../common/dom.js';
import { clockTime, counted, scoreValue } from '../common/words.js';
import { badge, twoLines } from './parts.js';
import { column, Table } from './table.js';
import type { RunRecord } from './wire.js';
import { amount, dateAndTime, reasonOf, verdictOf } from './words.js';

type Fact = [name: string, value: Child];

/** All that the API knows of a run. Teams, scores and params are named as in its JSON, which a backend's logs hold. */
export function runFacts(run: RunRecord): Child[] {
  const { result } = run;
  const isError = result?.outcome === 'error';
  const facts: Fact[] = [
    ['Run', el('code', '', run.id)],
    ['Outcome', badge(...verdictOf(run))],
    ['Why', !isError && reasonOf(run) + (run.reason ? ` (${run.reason})` : '')],
    ['Mission', `${run.mission}@${run.version}`],
    ['Server', run.server],
    ['Opened', dateAndTime(run.openedAt)],
    ['Ended', run.endedAt && dateAndTime(run.endedAt)],
    ['Last heard', run.status === 'lost' && dateAndTime(run.lastHeardAt)],
    ['Open seats', run.open.map((seats, team) => `${seats} in team ${team}`).join(', ')],
    ...(result ? resultFacts(result) : []),
  ];
  const rows = facts.flatMap(([name, value]) => (value ? [el('dt', 'dim', name), el('dd', '', value)] : []));
  return [el('dl', 'facts', ...rows), isError && el('pre', '', reasonOf(run)), result && seatTable(result.seats)];
}

function resultFacts({ winner, durationS, attempts, scores, params, guest, digest }: RunResult): Fact[] {
  return [
    ['Winner', winner !== null && `Team ${winner}`],
    ['Played', `${clockTime(Math.round(durationS))}, ${counted(attempts, 'attempt')}`],
    ['Scores', scoreList(scores)],
    ['Guest', guest && 'Started from the lobby'],
    ['Params', el('code', '', JSON.stringify(params))],
    ['Digest', el('code', '', digest)],
  ];
}

function scoreList(scores: RunResult['scores']): string {
  return Object.entries(scores)
    .map(([name, value]) => `${name} ${scoreValue(value)}`)
    .join(' · ');
}

const seconds = (value: number) => `${amount(value)} s`;

function seatTable(seats: SeatResult[]): HTMLElement {
  const table = new Table<SeatResult>('Seats', ({ seat }) => String(seat), [
    column(
      'Account',
      (seat) => seat,
      ({ account, seat, team, bot }) => twoLines(account, `seat ${seat} · team ${team}${bot ? ' · bot' : ''}`),
    ),
    column('Scores', ({ scores }) => scoreList(scores) || '–'),
    column('Connected', ({ connectedS }) => seconds(connectedS)),
    column('Idle', ({ idleS }) => seconds(idleS)),
    column('Notes', (seat) => notesOn(seat).filter(Boolean).join(' · ') || '–'),
  ]);
  table.rows.show(seats);
  return table.element;
}

function notesOn(seat: SeatResult): (string | false)[] {
  return [
    seat.joinedS !== null && `added at ${seconds(seat.joinedS)}`,
    seat.leftS !== null && `left at ${seconds(seat.leftS)}`,
    seat.votedOut && `voted out, with ${counted(seat.outsideYesVotes, 'vote')} from outside its party`,
    seat.teamDamage > 0 && `${amount(seat.teamDamage)} team damage`,
    seat.teamKills > 0 && counted(seat.teamKills, 'team kill'),
    seat.sabotage > 0 && `sabotaged ${counted(seat.sabotage, 'attempt')}`,
  ];
}
