import { el, type Child } from '../../common/dom.js';
import { resultTable, type ShownResult } from '../../common/result-table.js';
import { ordinal, outcomeWords, placeOf, reasonLine } from '../../common/words.js';

/** The outcome, the figures, which scroll if they must, and under them what to do next. */
export function resultScreen(shown: ShownResult & { actions: Child[] }): Child[] {
  const { result, mission, names, actions } = shown;
  const own = result.seats.find(({ seat }) => seat === shown.seat);
  const won = result.outcome === 'complete' || (result.outcome === 'won' && result.winner === own?.team);
  const lost = !won && own !== undefined && ['won', 'failed', 'error'].includes(result.outcome);
  const place = own && result.seats.length > 1 ? placeOf(own) : undefined;
  const verdict = result.outcome === 'won' && own && (won ? 'You won.' : 'You lost.');
  const lines = [reasonLine(result), place === undefined ? verdict : `You came ${ordinal(place)}.`];
  return [
    el(
      'header',
      '',
      el('p', 'eyebrow', mission.title),
      el('h1', won ? 'good' : lost ? 'bad' : '', outcomeWords(result, mission, names)),
      el('p', 'verdict', ...lines.map((line) => line && el('span', '', line))),
    ),
    Object.assign(el('div', 'scroll', resultTable(shown)), { tabIndex: 0 }),
    el('div', 'actions', ...actions),
  ];
}
