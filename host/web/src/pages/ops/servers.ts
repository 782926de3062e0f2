import { el, setText, type Child } from '../common/dom.js';
import { confirmThen } from './dialogs.js';
import type { Row } from '../common/live-list.js';
import { latenessTone, stateOf, type ServerState } from './load.js';
import { Action, badge, section, twoLines, type Tone } from './parts.js';
import { column, Table } from './table.js';
import type { ServerEntry } from './wire.js';
import { amount, milliseconds } from './words.js';

const STATE_TONES: Record<ServerState, Tone> = { ok: 'good', draining: 'warn', unreachable: 'bad' };
const NEARLY_FULL = 0.85;
/** A failover would lose more play than this. */
const LATE_SHIPPING_MS = 2000;

export class Servers {
  private readonly note = el('p', 'dim note', 'Loading…');
  // Not by id: a server that came back on another port is listed under both URLs while the old one has runs.
  private readonly table = new Table<ServerEntry>('Servers', ({ url }) => url, [
    column(
      'Server',
      ({ id, url }) => ({ id, url }),
      ({ id, url }) => twoLines(el('strong', '', id), url),
    ),
    column('State', stateOf, (state) => [badge(state, STATE_TONES[state])]),
    column('Release', ({ release }) => release ?? '–'),
    column('Players', ({ players, capacity }) => ({ players, capacity }), loadBar),
    column('Rooms', ({ rooms }) => amount(rooms)),
    column('Runs', ({ runs, maxRuns }) => (maxRuns === null ? amount(runs) : `${amount(runs)} / ${amount(maxRuns)}`)),
    column(
      'Lateness',
      ({ reachable, latenessMs }) => (reachable ? latenessMs : null),
      (late) => [late === null ? '–' : el('span', latenessTone(late), milliseconds(late))],
    ),
    column(
      'Reports waiting',
      ({ reportsWaiting }) => reportsWaiting,
      (waiting) => [el('span', waiting > 0 ? 'warn' : '', amount(waiting))],
    ),
    column(
      'Unshipped',
      ({ reachable, unshippedMs }) => (reachable ? unshippedMs : null),
      (age) => [age === null ? '–' : el('span', age > LATE_SHIPPING_MS ? 'warn' : '', milliseconds(age))],
    ),
    { title: 'Action', cell: (server) => this.drainCell(server) },
  ]);
  readonly element = section('servers', 'Servers', [], this.table.element, this.note);

  constructor(private readonly drain: (server: string) => Promise<void>) {}

  show(servers: ServerEntry[]): void {
    this.table.rows.show(servers);
    setText(this.note, servers.length > 0 ? '' : 'No game server has registered. Start one with “runhost host”.');
  }

  private drainCell({ id }: ServerEntry): Row<ServerEntry> {
    const consequence =
      'It takes no new room until it is restarted, and only a restart undoes this. Its players are moved to other servers; a run that can’t move goes on.';
    const action = new Action('Drain', 'small', () =>
      confirmThen({ title: 'Drain this server?', subject: id, consequence, verb: 'Drain server' }, () =>
        this.drain(id),
      ),
    );
    return {
      element: el('td', '', action.element),
      update: (server) => {
        id = server.id;
        action.element.ariaLabel = `Drain ${id}`;
        action.allow(stateOf(server) === 'ok');
      },
    };
  }
}

function loadBar({ players, capacity }: Pick<ServerEntry, 'players' | 'capacity'>): Child[] {
  const share = Math.min(1, players / Math.max(1, capacity));
  const bar = el('div', `bar ${share >= NEARLY_FULL ? 'warn' : 'good'}`);
  bar.style.setProperty('--share', String(share));
  return [`${amount(players)} / ${amount(capacity)}`, bar];
}
