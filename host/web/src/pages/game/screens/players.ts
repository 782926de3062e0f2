import type { Client, MissionInfo } from '../../../client/index.js';
import { button, el, fill, onChange, setText } from '../../common/dom.js';
import { inviteField } from '../../common/invite.js';
import { LiveList, type Row } from '../../common/live-list.js';
import { teamSign } from '../../common/team-sign.js';
import { isFreeForAll, teamName } from '../../common/words.js';
import { Standings } from '../hud/standings.js';
import { votesOf } from '../hud/votes.js';
import type { Palette } from '../palette.js';
import { inviteWords } from './invite-words.js';

export interface PlayersContext {
  client: Client;
  palette: Palette;
  party: string | null;
  resume: () => void;
}

interface Player {
  seat: number;
  team: number;
  color: string;
  name: string;
  notes: string;
  removable: boolean;
}

/** The invite, and everyone who is here. It keeps up with the game for as long as it is shown. */
export function playersPage(context: PlayersContext, mission: MissionInfo): HTMLElement[] {
  const { client, party } = context;
  const standings = new Standings();
  const outlook = el('p', 'dim');
  const list = new LiveList<Player>(
    el('ul', 'players'),
    ({ seat }) => String(seat),
    ({ seat }) => playerRow(seat, context),
  );
  const show = () => {
    setText(outlook, inviteWords(mission, client.roster));
    list.show(players(standings, mission, context));
  };
  const stops = (['roster', 'vote', 'phase', 'status'] as const).map((type) =>
    client.on(type, () => {
      if (list.element.isConnected) show();
      else for (const stop of stops) stop();
    }),
  );
  show();
  if (party === null) return [list.element];
  return [el('section', 'invitation', el('h3', 'eyebrow', 'Invite'), inviteField(party), outlook), list.element];
}

function players(standings: Standings, mission: MissionInfo, { client, palette }: PlayersContext): Player[] {
  const { columns, lines } = standings.seats(client.roster, mission);
  const hasTeams = mission.teams.length > 1 && !isFreeForAll(mission);
  return lines
    .filter(({ seat }) => seat.state !== 'gone')
    .map(({ seat, team, name, place, note, cells }) => {
      const scores = columns.map(({ label }, index) => `${label} ${cells[index] ?? ''}`);
      const notes = [seat.seat === client.welcome?.seat ? 'you' : note, hasTeams && teamName(mission, team), place];
      return {
        seat: seat.seat,
        team,
        color: palette.team(team),
        name,
        notes: [...notes, ...scores].filter(Boolean).join(' · '),
        removable: votesOf(client).couldRemove(seat),
      };
    });
}

function playerRow(seat: number, { client, resume }: PlayersContext): Row<Player> {
  const who = el('div', 'who');
  const voteOut = button('Vote out', 'small', () => {
    client.vote(seat, true);
    resume();
  });
  const update = onChange(({ team, color, name, notes, removable }: Player) => {
    fill(who, el('strong', '', teamSign(team, color), name), el('span', 'dim', notes));
    voteOut.hidden = !removable;
  });
  return { element: el('li', '', who, voteOut), update };
}
