import type { SeatState } from '../../client/index.js';
import { el, fill, onChange } from '../common/dom.js';
import { LiveList, type Row } from '../common/live-list.js';
import { badge, rowButton, type Tone } from './parts.js';
import type { SeatStatus } from './wire.js';

type Seat = SeatStatus & { teamName: string; canBeKicked: boolean };
type Kick = (seat: SeatStatus) => void;

const STATE_TONES: Record<SeatState, Tone> = { present: 'good', waiting: '', dropped: 'warn', gone: 'dim' };

/** A room's seats: how many are in each state, which opens to who they are. */
export function seatList(kick: Kick): Required<Row<Seat[]>> {
  const summary = el('summary');
  const list = new LiveList<Seat>(
    el('ul'),
    ({ seat }) => String(seat),
    () => seatRow(kick),
  );
  const showCounts = onChange((states: SeatState[]) => {
    const counts = Object.entries(STATE_TONES).map(([state, tone]) => {
      const count = states.filter((other) => other === state).length;
      return count > 0 && badge(`${count} ${state}`, tone);
    });
    fill(summary, ...counts, states.length === 0 && el('span', 'dim', 'Nobody'));
  });
  return {
    element: el('details', 'seats', summary, list.element),
    update: (seats) => {
      showCounts(seats.map(({ state }) => state).sort());
      list.show(seats);
    },
  };
}

function seatRow(kick: Kick): Row<Seat> {
  const element = el('li');
  const update = onChange((status: Seat) => {
    const { seat, account, teamName, state, bot, canBeKicked } = status;
    const about = el('span', 'dim', ` seat ${seat} · ${teamName}${bot ? ' · bot' : ''} · `);
    const action = canBeKicked && rowButton('Kick', `Kick seat ${seat}`, () => kick(status));
    fill(element, el('bdi', '', account), about, el('span', STATE_TONES[state], state), action);
  });
  return { element, update };
}
