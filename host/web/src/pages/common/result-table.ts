import './result-table.css';
import { preferences } from '../game/preferences.js';
import { teamColors } from './colors.js';
import { el } from './dom.js';
import { runFacts, seatSheet, teamSheet, type ResultRow, type ResultSheet, type ShownResult } from './result-rows.js';
import { teamSign } from './team-sign.js';
import { ordinal, teamName } from './words.js';

export type { ShownResult };

/** All of a result's figures: the run's, the teams' and the players'. */
export function resultTable(shown: ShownResult): HTMLElement {
  const colorOf = teamColors(shown.mission.teams, preferences.colors);
  const signOf = (team: number) =>
    Object.assign(teamSign(team, colorOf(team)), { title: teamName(shown.mission, team) });
  const facts = runFacts(shown).map(([label, value]) => el('div', '', el('dt', 'eyebrow', label), el('dd', '', value)));
  const teams = teamSheet(shown);
  return el(
    'div',
    'result-table',
    el('dl', 'run-scores', ...facts),
    teams && table('Team', teams, signOf),
    table('Player', seatSheet(shown), signOf),
  );
}

function table(subject: string, { heads, rows }: ResultSheet, signOf: (team: number) => HTMLElement): HTMLElement {
  const isRanked = rows.some(({ place }) => place !== undefined);
  const rowElement = ({ team, name, note, place, cells, own, gone }: ResultRow) => {
    const placing = isRanked && el('strong', 'place', place === undefined ? '–' : ordinal(place));
    const words = el('span', 'who', el('span', 'name', name), note && ' ', note && el('span', 'dim', note));
    const first = el('td', '', el('div', '', placing, signOf(team), words));
    const row = el('tr', '', first, ...cells.map((cell) => el('td', '', cell)));
    row.classList.toggle('you', own);
    row.classList.toggle('gone', gone);
    return row;
  };
  const head = [subject, ...heads].map((label) => Object.assign(el('th', 'eyebrow', label), { scope: 'col' }));
  const element = el('table', '', el('thead', '', el('tr', '', ...head)), el('tbody', '', ...rows.map(rowElement)));
  element.ariaLabel = `${subject}s`;
  return el('div', `scores of-${subject.toLowerCase()}s`, element);
}
