import type { Client, RunResult, SeatResult } from '../../../client/index.js';
import { el, link, tinted, type Child } from '../../common/dom.js';
import {
  byPlace,
  clockTime,
  counted,
  ordinal,
  outcomeLine,
  reasonLine,
  scoreName,
  scoreValue,
  teamName,
} from '../../common/words.js';
import { seatName } from '../hud/frame.js';
import { scoreLine } from '../hud/roster.js';
import type { Palette } from '../palette.js';

const MOST_COLUMNS = 5;

type Scores = RunResult['scores'];

export function resultScreen(result: RunResult, client: Client, palette: Palette): Child[] {
  const mission = client.welcome?.scene.mission;
  const won = result.outcome === 'complete' || (result.outcome === 'won' && result.winner === client.welcome?.team);
  const lost = !won && ['won', 'failed', 'error'].includes(result.outcome);
  const reason = reasonLine(result);
  const { run, teams } = splitScores(result.scores);
  const place = result.seats.find(({ seat }) => seat === client.welcome?.seat)?.place;
  const facts = [
    place !== undefined && `You came ${ordinal(place)}`,
    `Time ${clockTime(Math.round(result.durationS))}`,
    result.attempts > 1 && counted(result.attempts, 'attempt'),
    scoreLine(run, MOST_COLUMNS),
  ];
  const headline = outcomeLine(result, mission, (seat) => seatName(client, seat));
  return [
    el('p', 'eyebrow', mission?.title ?? result.mission),
    el('h1', won ? 'good' : lost ? 'bad' : '', headline),
    reason && el('p', '', reason),
    el('p', 'dim', facts.filter(Boolean).join(' · ')),
    ...[...teams].map(([team, scores]) =>
      tinted(
        palette.team(team),
        el(
          'p',
          '',
          el('span', 'dot'),
          ` ${teamName(mission, team)} `,
          el('span', 'dim', scoreLine(scores, MOST_COLUMNS)),
        ),
      ),
    ),
    el('div', 'scroll', seatTable(result, client, palette)),
    el('div', 'actions', link('Back to the lobby', 'button primary', './')),
  ];
}

/** A result keeps a team's scores among the run's, as `team0.points`. */
function splitScores(scores: Scores): { run: Scores; teams: Map<number, Scores> } {
  const run: Scores = {};
  const teams = new Map<number, Scores>();
  for (const [key, value] of Object.entries(scores)) {
    const [, team, name] = /^team(\d+)\.(.+)$/.exec(key) ?? [];
    if (name === undefined) run[key] = value;
    else teams.set(Number(team), { ...teams.get(Number(team)), [name]: value });
  }
  return { run, teams };
}

function seatTable(result: RunResult, client: Client, palette: Palette): HTMLElement {
  const keys = [...new Set(result.seats.flatMap(({ scores }) => Object.keys(scores)))].slice(0, MOST_COLUMNS);
  const rank = ({ team }: SeatResult) => (team === result.winner ? -1 : team);
  const placed = result.seats.some(({ place }) => place !== undefined);
  const rows = result.seats
    .toSorted((a, b) => byPlace(a, b) || byPlace(a.scores, b.scores) || rank(a) - rank(b))
    .map((seat) => {
      const you = seat.seat === client.welcome?.seat;
      const note = seat.votedOut ? 'voted out' : seat.leftS !== null ? 'left' : you && 'you';
      const name = seatName(client, seat.seat) ?? `Seat ${seat.seat + 1}`;
      const place = placed && el('strong', 'place', seat.place === undefined ? '–' : ordinal(seat.place));
      const player = el('td', '', place, el('span', 'dot'), ` ${name} `, note && el('span', 'dim', note));
      const scores = keys.map((key) =>
        el('td', '', seat.scores[key] === undefined ? '–' : scoreValue(seat.scores[key])),
      );
      return tinted(palette.team(seat.team), el('tr', you ? 'you' : '', player, ...scores));
    });
  const heads = ['Player', ...keys.map(scoreName)].map((name) => el('th', 'eyebrow', name));
  return el('table', '', el('thead', '', el('tr', '', ...heads)), el('tbody', '', ...rows));
}
