import type { Roster } from '../../../client/index.js';
import { el, fill, onChange, tinted } from '../../common/dom.js';
import { LiveList, type Row } from '../../common/live-list.js';
import { teamSign } from '../../common/team-sign.js';
import type { ScoreColumn } from '../../common/words.js';
import type { Frame } from './frame.js';
import { spare, type Spare } from './region.js';
import { Standings, type Board, type SeatLine, type TeamLine } from './standings.js';

/** The menu lists everyone, with every score. */
const MOST_SEATS = 10;
const MOST_COLUMNS = 2;
/** On a small screen, a list keeps to this many seats and the player. */
const LEADERS = 3;
/** For `1:23.45` and `99` in bold, in any font, with the padding of the cell and the row. */
const TIME_WIDTH = 'calc(7ch + 0.9em)';
const COUNT_WIDTH = 'calc(2.3ch + 0.9em)';

interface Line {
  key: string;
  classes: string;
  spare: Spare | null;
  /** Null for the labels of the columns. */
  sign: { team: number; color: string } | null;
  place?: string;
  name: string;
  note?: string;
  cells: string[];
}

/** The scoreboard: the teams, and who is here, with their placings, states and scores. */
export class RosterPanel {
  private readonly teams = new LiveList<Line>(el('ul', 'of-teams'), ({ key }) => key, lineRow);
  private readonly seats = new LiveList<Line>(el('ul', 'of-seats'), ({ key }) => key, lineRow);
  readonly element = el('div', 'roster', this.teams.element, this.seats.element);
  private readonly standings = new Standings();
  private boards: { of: Roster; teams: Board<TeamLine>; seats: Board<SeatLine> } | null = null;

  update(frame: Frame): void {
    const { roster, welcome } = frame.client;
    if (!welcome) return;
    const { mission } = welcome.scene;
    if (this.boards?.of !== roster) {
      const [teams, seats] = [this.standings.teams(roster, mission), this.standings.seats(roster, mission)];
      this.boards = { of: roster, teams, seats };
      setColumns(this.teams.element, teams.columns);
      setColumns(this.seats.element, seats.columns);
    }
    this.teams.show(teamLines(this.boards.teams, frame));
    this.seats.show(seatLines(this.boards.seats, frame, this.boards.teams.lines.length > 1));
  }
}

/** A column is wide enough from the start for what it will hold, so that none moves when a score grows. */
function setColumns(list: HTMLElement, columns: ScoreColumn[]): void {
  const widths = columns
    .slice(0, MOST_COLUMNS)
    .map(({ time }) => `minmax(${time ? TIME_WIDTH : COUNT_WIDTH}, max-content)`);
  list.style.gridTemplateColumns = ['minmax(0, 1fr)', ...widths].join(' ');
}

function heading(columns: ScoreColumn[]): Line[] {
  const cells = columns.map(({ label }) => label);
  return cells.length > 0
    ? [{ key: 'heading', classes: 'heading', spare: 'heading', sign: null, name: '', cells }]
    : [];
}

function teamLines({ columns, lines }: Board<TeamLine>, { palette }: Frame): Line[] {
  const teams = lines.map(({ team, name, cells }): Line => {
    const sign = { team, color: palette.team(team) };
    return { key: String(team), classes: 'team', spare: 'team', sign, name, cells };
  });
  return [...heading(columns), ...teams];
}

function seatLines({ columns, lines }: Board<SeatLine>, { client, view, palette }: Frame, hasTeams: boolean): Line[] {
  const isRanked = lines.some(({ place }) => place !== '');
  const seats = lines.flatMap(({ seat, team, name, place, note, cells }, index): Line[] => {
    const own = seat.seat === client.welcome?.seat;
    if (!own && index >= MOST_SEATS) return [];
    const leads = !hasTeams && (index < LEADERS || lines.length === LEADERS + 1);
    const down = seat.state === 'present' && view.entity(seat.pawn)?.health === 0;
    return [
      {
        key: String(seat.seat),
        classes: `${seat.state} ${own ? 'you' : leads ? '' : 'minor'}`,
        spare: own ? null : leads ? 'leader' : 'seat',
        sign: { team, color: palette.team(team) },
        place: isRanked ? place || '–' : undefined,
        name,
        note: down ? 'down' : note,
        cells,
      },
    ];
  });
  return [...heading(columns), ...seats];
}

function lineRow(): Row<Line> {
  const element = el('li');
  const update = onChange(({ classes, sign, place, name, note, cells, spare: kind }: Line) => {
    const who = el(
      'span',
      'who',
      place && el('span', 'place', place),
      sign && teamSign(sign.team, sign.color),
      el('span', 'name', name),
      note && el('span', 'note', note),
    );
    fill(element, who, ...cells.slice(0, MOST_COLUMNS).map((cell) => el('span', 'score', cell)));
    element.className = classes;
    spare(kind, tinted(sign?.color ?? '', element));
  });
  return { element, update };
}
