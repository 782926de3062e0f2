import { el } from '../common/dom.js';
import type { Api } from './api.js';
import { confirmThen } from './dialogs.js';
import type { Row } from '../common/live-list.js';
import { teamName } from '../common/words.js';
import { badge, choice, Pager, rowButton, searchField, section, twoLines } from './parts.js';
import type { Polling } from './polling.js';
import { confirmEnd, confirmKick } from './moderation.js';
import { seatList } from './seats.js';
import { column, Table } from './table.js';
import type { RoomStatus, ServerEntry } from './wire.js';
import { amount } from './words.js';

const PAGE_SIZE = 20;
/** A level's room has no phase. */
const PHASE_TONES = { gathering: 'warn', countdown: 'warn', live: 'good', ended: 'dim', level: '' } as const;
const PHASES = Object.keys(PHASE_TONES).map((phase): [string, string] => [phase, phase]);

interface Room extends RoomStatus {
  server: string;
  /** Its server doesn't answer, so this is how it was last listed. */
  isStale: boolean;
  /** From this tab. A server that doesn't answer has yet to hear of it. */
  wasClosed: boolean;
}

const keyOf = ({ server, id }: Room) => `${id} ${server}`;
const phaseOf = ({ phase }: Room): keyof typeof PHASE_TONES => phase ?? 'level';
const isPlayed = ({ phase, isStale }: Room) => phase !== 'ended' && !isStale;

/** Every server's rooms. All are searched, and one page of them is drawn. */
export class Rooms {
  private readonly search = searchField('Filter rooms', 'Room, mission, server or account', () => this.turnTo(0));
  private readonly phase = choice('Phase', [['', 'Any phase'], ...PHASES], () => this.turnTo(0));
  private readonly pager = new Pager('Previous', 'Next', (by) => this.turnTo(this.page + by));
  private readonly table: Table<Room>;
  readonly element: HTMLElement;
  private readonly refresh: () => void;
  private servers: ServerEntry[] | null = null;
  private rooms: Room[] = [];
  private readonly closed = new Set<string>();
  private page = 0;

  constructor(
    private readonly api: Api,
    polling: Polling,
  ) {
    this.table = new Table<Room>('Rooms', keyOf, [
      column(
        'Room',
        ({ id, server }) => ({ id, server }),
        ({ id, server }) => twoLines(el('code', '', id), `on ${server}`),
      ),
      column('Mission', ({ mission }) => mission),
      column(
        'Phase',
        (room) => ({ phase: phaseOf(room), isStale: room.isStale, wasClosed: room.wasClosed }),
        ({ phase, isStale, wasClosed }) =>
          wasClosed
            ? twoLines(badge('closed', 'dim'), 'its server has yet to hear')
            : twoLines(badge(phase, isStale ? 'bad' : PHASE_TONES[phase]), isStale && 'when last heard'),
      ),
      column('Connected', ({ players, capacity }) => `${players} / ${capacity}`),
      { title: 'Seats', cell: (room) => this.seatsCell(room) },
      (api.may('closeRoom') || api.may('endRun')) && { title: 'Action', cell: (room) => this.actionCell(room) },
    ]);
    this.element = section('rooms', 'Rooms', [this.search, this.phase], this.table.element, this.pager.element);
    this.refresh = polling.start(() => this.load());
  }

  follow(servers: ServerEntry[]): void {
    const isFirst = !this.servers;
    this.servers = servers;
    if (isFirst) this.refresh();
  }

  private async load(): Promise<void> {
    const { servers } = this;
    if (!servers) return;
    const listings = [...new Set(servers.map(({ id }) => id))].map(async (server) => {
      const isStale = !servers.some(({ id, reachable }) => id === server && reachable);
      return (await this.api.rooms(server)).map((room) => ({
        ...room,
        server,
        isStale,
        wasClosed: isStale && this.closed.has(room.id),
      }));
    });
    // Even after a failure the rest are waited for, or the next refresh would overlap them.
    await Promise.allSettled(listings);
    // A run's id starts with its time, so new runs come last and don't push the others about.
    this.rooms = (await Promise.all(listings)).flat().sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
    this.draw(this.table.rows.inUse());
  }

  private turnTo(page: number): void {
    this.page = page;
    this.draw([]);
  }

  private draw(inUse: Room[]): void {
    const words = this.search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const matching = this.rooms.filter(
      (room) => (!this.phase.value || phaseOf(room) === this.phase.value) && hasAll(words, room),
    );
    this.page = Math.max(0, Math.min(this.page, Math.ceil(matching.length / PAGE_SIZE) - 1));
    const [from, to] = [this.page * PAGE_SIZE, Math.min((this.page + 1) * PAGE_SIZE, matching.length)];
    const shown = new Set([...matching.slice(from, to), ...inUse].map(keyOf));
    this.table.rows.show(this.rooms.filter((room) => shown.has(keyOf(room))));
    const none = this.rooms.length > 0 ? 'No room matches.' : 'No room is open.';
    const place = to > 0 ? `${amount(from + 1)}–${amount(to)} of ${amount(matching.length)}` : none;
    this.pager.show(place, from > 0, to < matching.length);
  }

  private seatsCell(first: Room): Row<Room> {
    const { api } = this;
    const { element, update } = seatList((seat) => confirmKick(api, first, seat, this.refresh));
    const seatsOf = (room: Room) => {
      const mission = api.missions.find(({ digest }) => digest === room.digest);
      const canBeKicked = api.may(room.run ? 'kickSeat' : 'removePlayer') && isPlayed(room);
      return (room.seats ?? []).map((seat) => ({ ...seat, teamName: teamName(mission, seat.team), canBeKicked }));
    };
    return { element: el('td', 'wide', element), update: (room) => update(seatsOf(room)) };
  }

  private actionCell(first: Room): Row<Room> {
    const { api } = this;
    const { id, run } = first;
    const end = run && api.may('endRun') && rowButton('End', `End ${run}`, () => confirmEnd(api, run, this.refresh));
    const close = api.may('closeRoom') && rowButton('Close', `Close ${id}`, () => this.confirmClose(first));
    return {
      element: el('td', '', el('div', 'row-actions', end, close)),
      update: (room) => {
        if (end) end.ariaDisabled = String(!isPlayed(room));
      },
    };
  }

  private confirmClose({ id, server, mission, run }: Room): void {
    const consequence = run
      ? 'Its players are disconnected. A run that hasn’t ended gets no result.'
      : 'Its players are disconnected. They can ask for the level again.';
    confirmThen({ title: `Close this ${mission} room?`, subject: id, consequence, verb: 'Close room' }, async () => {
      await this.api.closeRoom(server, id);
      this.closed.add(id);
      this.refresh();
    });
  }
}

function hasAll(words: string[], { id, mission, server, seats }: Room): boolean {
  if (words.length === 0) return true;
  const text = [id, mission, server, ...(seats ?? []).map(({ account }) => account)].join(' ').toLowerCase();
  return words.every((word) => text.includes(word));
}
