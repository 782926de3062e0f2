import type { Client, RosterSeat, SeatState, View } from '../../../client/index.js';
import { el, fill, onChange, tinted } from '../../common/dom.js';
import { isFreeForAll, scoreName, scoreValue, teamName } from '../../common/words.js';
import type { Frame } from './frame.js';

const STATE_WORDS: Record<SeatState, string> = { waiting: 'joining', present: '', dropped: 'dropped', gone: 'gone' };

export function seatNote(seat: RosterSeat): string {
  return STATE_WORDS[seat.state] || (seat.bot && !/^bot\b/i.test(seat.name) ? 'bot' : '');
}

export function scoreLine(scores: RosterSeat['scores'] | undefined, most = 2): string {
  return Object.entries(scores ?? {})
    .slice(0, most)
    .map(([key, value]) => `${scoreName(key)} ${scoreValue(value)}`)
    .join(' · ');
}

/** Who is here, team by team, with their states and scores. */
export class RosterPanel {
  readonly element = el('ul', 'roster');
  private readonly show = onChange((rows: Row[]) => fill(this.element, ...rows.map(rowElement)));

  update({ client, view, palette }: Frame): void {
    const mission = client.welcome?.scene.mission;
    const seats = client.roster.seats.filter(({ state }) => mission?.mode !== 'level' || state !== 'gone');
    const headed = mission?.mode === 'versus' && !isFreeForAll(mission);
    const teams = [...new Set(seats.map(({ team }) => team))].sort((a, b) => a - b);
    this.show(
      teams.flatMap((team) => {
        const [color, scores] = [palette.team(team), scoreLine(client.roster.teams[team])];
        const rows = seats.filter((seat) => seat.team === team).map((seat) => seatRow(seat, color, client, view));
        if (headed) return [{ classes: 'team', name: teamName(mission, team), note: scores, color }, ...rows];
        return rows.map((row) => (rows.length === 1 ? { ...row, note: row.note || scores } : row));
      }),
    );
  }
}

interface Row {
  classes: string;
  name: string;
  note: string;
  color: string;
}

function seatRow(seat: RosterSeat, color: string, client: Client, view: View): Row {
  const down = view.entity(seat.pawn)?.health === 0 && seat.state === 'present';
  const classes = `${seat.state} ${seat.seat === client.welcome?.seat ? 'you' : ''}`;
  const note = STATE_WORDS[seat.state] || (down ? 'down' : scoreLine(seat.scores, 1) || seatNote(seat));
  return { classes, name: seat.name, note, color };
}

function rowElement({ classes, name, note, color }: Row): HTMLElement {
  return tinted(color, el('li', classes, el('span', 'dot'), el('span', 'name', name), el('span', 'note', note)));
}
