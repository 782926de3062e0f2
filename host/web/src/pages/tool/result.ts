import type { RunResult } from '../../client/index.js';
import { el, type Child } from '../common/dom.js';
import { clockTime, counted, outcomeLine, reasonLine, scoreName, scoreValue } from '../common/words.js';

/** A result for an author or a moderator, who unlike players are shown an error's cause and backtrace. */
export function resultSummary(result: RunResult): Child[] {
  const { outcome } = result;
  const reason = outcome === 'error' ? result.reason : reasonLine(result);
  const tone = outcome === 'complete' ? 'good' : outcome === 'failed' || outcome === 'error' ? 'bad' : '';
  const facts = [
    `Time ${clockTime(Math.round(result.durationS))}`,
    counted(result.attempts, 'attempt'),
    ...Object.entries(result.scores).map(([key, value]) => `${scoreName(key)} ${scoreValue(value)}`),
  ];
  const winners = result.seats.filter(({ team }) => team === result.winner).map(({ account }) => account);
  const headline = outcomeLine(result, undefined, () => undefined);
  return [
    el('h2', 'eyebrow', 'Result'),
    el('strong', tone, headline),
    winners.length > 0 && el('p', '', winners.join(', ')),
    el('p', 'dim', facts.join(' · ')),
    reason && el(outcome === 'error' ? 'pre' : 'p', '', reason),
  ];
}
