import type { Client, RosterSeat } from '../../../client/index.js';
import { button, el, tinted, type Child } from '../../common/dom.js';
import { inviteField } from '../../common/invite.js';
import { settings } from '../../common/storage.js';
import { byPlace, ordinal } from '../../common/words.js';
import { legendRows } from '../hud/legend-rows.js';
import { scoreLine, seatNote } from '../hud/roster.js';
import type { Legend } from '../input/legend.js';
import type { Palette } from '../palette.js';
import { sideOf } from '../teams.js';
import { QUALITY_CHOICES, qualityChoice } from '../view/quality.js';

export interface MenuContext {
  client: Client;
  palette: Palette;
  legend: Legend;
  party: string | null;
  resume: () => void;
}

export function menuScreen(context: MenuContext): Child[] {
  const { client, party, resume } = context;
  const mission = client.welcome?.scene.mission;
  const seats = client.roster.seats.filter(({ state }) => state !== 'gone').sort(byPlace);
  return [
    el('h2', '', mission?.title),
    el('p', 'dim', mission?.description),
    el('div', 'actions', button('Resume', 'primary', resume), graphicsButton(client), leaveButton(client)),
    el('ul', 'players', ...seats.map((seat) => playerRow(seat, context))),
    party && mission?.joinInProgress !== 'never' && inviteField(party),
    el('ul', 'legend', ...legendRows(context.legend)),
  ];
}

function playerRow(seat: RosterSeat, { client, palette, resume }: MenuContext): HTMLElement {
  const { welcome } = client;
  const you = seat.seat === welcome?.seat;
  const votable = !you && seat.team === welcome?.team && welcome.run !== null && client.phase?.phase === 'live';
  const notes = [you ? 'you' : seatNote(seat), seat.place && ordinal(seat.place), scoreLine(seat.scores, 3)]
    .filter(Boolean)
    .join(' · ');
  const voteOut = () => {
    client.vote(seat.seat, true);
    resume();
  };
  return tinted(
    palette.team(sideOf(seat)),
    el(
      'li',
      '',
      el('span', 'dot'),
      el('strong', '', seat.name),
      el('span', 'dim', notes),
      votable && button('Vote out', 'small', voteOut),
    ),
  );
}

/** Anti-aliasing is fixed when a canvas is made, so a change takes a reload, over which the seat is kept. */
function graphicsButton(client: Client): HTMLElement {
  const graphics = button(`Graphics: ${qualityChoice()}`, '', () => {
    settings.set('graphics', QUALITY_CHOICES[QUALITY_CHOICES.indexOf(qualityChoice()) + 1] ?? 'auto');
    // The page may come from the server that is away, and then nothing would be left to reconnect.
    if (client.status.is === 'connected') location.reload();
    else graphics.textContent = `Graphics: ${qualityChoice()}, after a reload`;
  });
  return graphics;
}

/** A run's seat can't be had back, so it asks twice. */
function leaveButton(client: Client): HTMLElement {
  let sure = client.welcome?.run === null;
  const leave = button('Leave', '', () => {
    if (sure) client.leave();
    sure = true;
    leave.textContent = 'Leave for good?';
    leave.className = 'bad';
  });
  return leave;
}
