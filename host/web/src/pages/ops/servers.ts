import { button, el, setText, type Child } from '../common/dom.js';
import type { Api } from './api.js';
import { confirmThen } from './dialogs.js';
import type { Row } from '../common/live-list.js';
import { latenessTone, stateOf, type ServerState } from './load.js';
import { badge, section, twoLines, type Tone } from './parts.js';
import { column, Table } from './table.js';
import type { ServerEntry } from './wire.js';
import { amount, milliseconds } from './words.js';

const STATE_TONES: Record<ServerState, Tone> = { ok: 'good', draining: 'warn', unreachable: 'bad' };
const NEARLY_FULL = 0.85;
/** A failover would lose more play than this. */
const LATE_SHIPPING_MS = 2000;

/** What can be done with a server in each state. */
const ACTIONS = {
  ok: {
    label: 'Drain',
    call: 'drain',
    title: 'Drain this server?',
    consequence:
      'It takes no new room until it restarts or you undo this. Its players are moved to other servers; a run that can’t move goes on.',
    verb: 'Drain server',
  },
  draining: {
    label: 'Undo drain',
    call: 'undoDrain',
    title: 'Undo this drain?',
    consequence: 'It takes new rooms again. Those that have moved stay where they are.',
    verb: 'Take rooms',
  },
  unreachable: {
    label: 'Forget',
    call: 'forget',
    title: 'Forget this server?',
    consequence: 'It is no longer listed. Its runs can still be resumed, until they are lost.',
    verb: 'Forget server',
  },
} as const;

export class Servers {
  private readonly note = el('p', 'dim note', 'Loading…');
  private readonly table: Table<ServerEntry>;
  readonly element: HTMLElement;

  constructor(
    private readonly api: Api,
    private readonly refresh: () => void,
  ) {
    // Not by id: a server that came back on another port is listed under both URLs while the old one has runs.
    this.table = new Table<ServerEntry>('Servers', ({ url }) => url, [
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
      api.may('manageServers') && { title: 'Action', cell: (server) => this.actionCell(server) },
    ]);
    this.element = section('servers', 'Servers', [], this.table.element, this.note);
  }

  show(servers: ServerEntry[]): void {
    this.table.rows.show(servers);
    setText(this.note, servers.length > 0 ? '' : 'No game server has registered. Start one with “runhost host”.');
  }

  /** One button for every state, so that it keeps the focus when that changes. */
  private actionCell(server: ServerEntry): Row<ServerEntry> {
    const action = button('', 'small', () => {
      const { id } = server;
      const { call, ...question } = ACTIONS[stateOf(server)];
      confirmThen({ ...question, subject: id }, () => this.api[call](id).then(this.refresh));
    });
    return {
      element: el('td', '', action),
      update: (latest) => {
        server = latest;
        const { label } = ACTIONS[stateOf(server)];
        setText(action, label);
        action.ariaLabel = `${label} ${server.id}`;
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
