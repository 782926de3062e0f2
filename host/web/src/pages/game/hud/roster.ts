import type { Client, RosterSeat, SeatState, View } from '../../../client/index.js';
import { el, fill, onChange, tinted } from '../../common/dom.js';
import { byPlace, counted, isFreeForAll, ordinal, scoreName, scoreValue, teamName } from '../../common/words.js';
import { sideOf } from '../teams.js';
import type { Frame } from './frame.js';

const STATE_WORDS: Record<SeatState, string> = { waiting: 'joining', present: '', dropped: 'dropped', gone: 'gone' };
/** On a small screen a longer list keeps to the teams, the leaders and the player. The menu lists everyone. */
const ROOMY_SEATS = 4;

export function seatNote(seat: RosterSeat): string {
  return STATE_WORDS[seat.state] || (seat.bot && !/^bot\b/i.test(seat.name) ? 'bot' : '');
}

export function scoreLine(scores: RosterSeat['scores'] | undefined, most = 2): string {
  return Object.entries(scores ?? {})
    .slice(0, most)
    .map(([key, value]) => `${scoreName(key)} ${scoreValue(value)}`)
    .join(' · ');
}

/** Who is here, team by team, with their placings, states and scores. */
export class RosterPanel {
  readonly element = el('ul', 'roster');
  private readonly show = onChange((rows: Row[]) => fill(this.element, ...rows.map(rowElement)));

  update({ client, view, palette }: Frame): void {
    const mission = client.welcome?.scene.mission;
    const seats = client.roster.seats
      .filter(({ state }) => mission?.mode !== 'level' || state !== 'gone')
      .sort((a, b) => byPlace(a, b) || sideOf(a) - sideOf(b));
    const headed = mission?.mode === 'versus' && !isFreeForAll(mission);
    const members = (team: number) => seats.filter((seat) => sideOf(seat) === team);
    const rowOf = (seat: RosterSeat): Row => {
      const team = sideOf(seat);
      const row = seatRow(seat, palette.team(team), client, view);
      const minor = seats.length > ROOMY_SEATS && (headed || seats.indexOf(seat) >= ROOMY_SEATS - 1);
      const teamScores = !headed && members(team).length === 1 ? scoreLine(client.roster.teams[team]) : '';
      return { ...row, classes: `${row.classes} ${minor ? 'minor' : ''}`, note: row.note || teamScores };
    };
    const teamRows = (team: number): Row[] => {
      const name = teamName(mission, team);
      const note = scoreLine(client.roster.teams[team]) || counted(members(team).length, 'player');
      return [{ classes: 'team', place: '', name, note, color: palette.team(team) }, ...members(team).map(rowOf)];
    };
    const teams = [...new Set(seats.flatMap((seat) => [seat.team, sideOf(seat)]))].sort((a, b) => a - b);
    this.show(headed ? teams.flatMap(teamRows) : seats.map(rowOf));
  }
}

interface Row {
  classes: string;
  place: string;
  name: string;
  note: string;
  color: string;
}

function seatRow(seat: RosterSeat, color: string, client: Client, view: View): Row {
  const down = view.entity(seat.pawn)?.health === 0 && seat.state === 'present';
  const classes = `${seat.state} ${seat.seat === client.welcome?.seat ? 'you' : ''}`;
  const note = STATE_WORDS[seat.state] || (down ? 'down' : scoreLine(seat.scores, 1) || seatNote(seat));
  return { classes, place: seat.place === undefined ? '' : ordinal(seat.place), name: seat.name, note, color };
}

function rowElement({ classes, place, name, note, color }: Row): HTMLElement {
  const words = [place && el('span', 'place', place), el('span', 'name', name), el('span', 'note', note)];
  return tinted(color, el('li', classes, el('span', 'dot'), ...words));
}
