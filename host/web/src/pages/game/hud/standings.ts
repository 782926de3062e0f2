import type { MissionInfo, Roster, RosterSeat, SeatState } from '../../../client/index.js';
import {
  byPlace,
  isFreeForAll,
  ordinal,
  placeOf,
  scoreColumns,
  scoreTexts,
  teamName,
  type ScoreColumn,
  type Scores,
} from '../../common/words.js';
import { sideOf } from '../teams.js';
import { seatName } from './frame.js';

const STATE_WORDS: Record<SeatState, string> = { waiting: 'joining', present: '', dropped: 'dropped', gone: 'left' };

export interface TeamLine {
  team: number;
  name: string;
  cells: string[];
}

export interface SeatLine extends TeamLine {
  seat: RosterSeat;
  place: string;
  note: string;
}

export interface Board<Line> {
  columns: ScoreColumn[];
  lines: Line[];
}

/** The scores of a game that is being played, in columns that stay where they are. */
export class Standings {
  /** A score that the mission doesn't label gets a column when it is first set, and keeps it. */
  private readonly known = { seat: new Map<string, ScoreColumn>(), team: new Map<string, ScoreColumn>() };

  /** Empty unless there are teams to compare, or a team's scores to show. */
  teams(roster: Roster, mission: MissionInfo): Board<TeamLine> {
    const scored = this.columns(mission, 'team', roster.teams);
    if (isFreeForAll(mission) || (scored.length === 0 && mission.mode !== 'versus')) return { columns: [], lines: [] };
    const teams = [...new Set(roster.seats.flatMap((seat) => [seat.team, sideOf(seat)]))].sort((a, b) => a - b);
    const columns = scored.length > 0 ? scored : [{ name: 'players', label: 'Players', time: false }];
    const lines = teams.map((team) => {
      const players = roster.seats.filter((seat) => sideOf(seat) === team && seat.state !== 'gone').length;
      const scores = scored.length > 0 ? roster.teams[team] : { players };
      return { team, name: teamName(mission, team), cells: scoreTexts(columns, scores) };
    });
    return { columns, lines };
  }

  /** By their placings, then team by team. In a free-for-all a team's scores are its player's. */
  seats(roster: Roster, mission: MissionInfo): Board<SeatLine> {
    const own = this.columns(
      mission,
      'seat',
      roster.seats.map(({ scores }) => scores),
    );
    const ofTeam = isFreeForAll(mission) ? this.columns(mission, 'team', roster.teams) : [];
    const isGone = ({ state }: RosterSeat) => state === 'gone';
    const lines = roster.seats
      // People come and go in a level, and a bot goes when somebody takes its place.
      .filter((seat) => !isGone(seat) || (mission.mode !== 'level' && !seat.bot))
      .sort((a, b) => byPlace(a, b) || Number(isGone(a)) - Number(isGone(b)) || sideOf(a) - sideOf(b))
      .map((seat) => {
        const place = placeOf(seat);
        return {
          seat,
          team: sideOf(seat),
          name: seatName({ roster }, seat.seat) ?? seat.name,
          place: place === undefined ? '' : ordinal(place),
          note: STATE_WORDS[seat.state] || (seat.bot && !/^bot\b/i.test(seat.name) ? 'bot' : ''),
          cells: [...scoreTexts(ofTeam, roster.teams[sideOf(seat)]), ...scoreTexts(own, seat.scores)],
        };
      });
    return { columns: [...ofTeam, ...own], lines };
  }

  private columns(mission: MissionInfo, of: 'seat' | 'team', scores: Scores[]): ScoreColumn[] {
    const known = this.known[of];
    for (const column of scoreColumns(mission, of, scores)) known.set(column.name, column);
    return [...known.values()];
  }
}
