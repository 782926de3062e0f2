import type { Lobby, MissionInfo, OpenParty, RunResult } from '../../client/index.js';
import { el, fill, link, onChange } from '../common/dom.js';
import { resultUrl, seatUrl } from '../common/party/urls.js';
import { clockTime, counted, outcomeWords } from '../common/words.js';
import { OUTCOME_TONES } from './parts.js';

type WithMission<Item> = [Item, MissionInfo | undefined];

/** The games with an open seat, and those that have ended. */
export class Activity {
  private readonly open = el('section', 'panel');
  private readonly results = el('section', 'panel');
  readonly element = el('div', 'activity', this.open, this.results);
  private readonly showOpen = onChange((parties: WithMission<OpenParty>[]) =>
    fillList(this.open, 'Open seats', 'No game has a seat open just now.', parties.map(openRow)),
  );
  private readonly showResults = onChange((results: WithMission<RunResult>[]) =>
    fillList(this.results, 'Recent results', 'Finished games appear here.', results.map(resultRow)),
  );

  update({ missions, open, results }: Lobby): void {
    const withMission = <Item extends { mission: string }>(item: Item): WithMission<Item> => [
      item,
      missions.find(({ id }) => id === item.mission),
    ];
    this.showOpen(open.map(withMission));
    this.showResults(results.map(withMission));
  }
}

function fillList(section: HTMLElement, title: string, whenEmpty: string, rows: HTMLElement[]): void {
  const list = el('ul', '', ...rows.map((row) => el('li', '', row)));
  fill(section, el('h2', 'eyebrow', title), rows.length > 0 ? list : el('p', 'dim', whenEmpty));
}

function openRow([party, mission]: WithMission<OpenParty>): HTMLElement {
  const seats = `${party.players} playing · ${counted(party.open, 'seat')} open`;
  const about = el('div', '', el('strong', '', mission?.title ?? party.mission), el('p', 'dim', seats));
  return el('div', 'row', about, link('Join', 'button', seatUrl(party.party)));
}

function resultRow([result, mission]: WithMission<RunResult>): HTMLElement {
  const people = result.seats.filter(({ bot }) => !bot).map(({ account }) => account);
  const bots = result.seats.length - people.length;
  const players = [...people, ...(bots > 0 ? [counted(bots, 'bot')] : [])].join(', ');
  const row = link('', 'row', resultUrl(result.run));
  fill(
    row,
    el('div', '', el('strong', '', mission?.title ?? result.mission), el('p', 'dim', players)),
    el(
      'div',
      'verdict',
      el('span', OUTCOME_TONES[result.outcome], outcomeWords(result, mission)),
      el('p', 'dim', `${clockTime(Math.round(result.durationS))} ›`),
    ),
  );
  return row;
}
