import type { MissionInfo, RunResult } from '../../client/index.js';
import { el, type Child } from '../common/dom.js';
import { resultTable } from '../common/result-table.js';
import { outcomeWords, reasonLine, resultNames, type SeatNames } from '../common/words.js';

/** A result for an author or a moderator, who unlike players are shown an error's cause and backtrace. */
export function resultSummary(result: RunResult, mission: MissionInfo | undefined, given?: SeatNames): Child[] {
  const { outcome } = result;
  const names = resultNames(result, given);
  const reason = outcome === 'error' ? result.reason : reasonLine(result);
  const tone = outcome === 'complete' ? 'good' : outcome === 'failed' || outcome === 'error' ? 'bad' : '';
  return [
    el('h2', 'eyebrow', 'Result'),
    el('strong', tone, outcomeWords(result, mission, names)),
    reason && el(outcome === 'error' ? 'pre' : 'p', '', reason),
    mission && resultTable({ result, mission, names, seat: null }),
  ];
}

/** A level has no result, but its failure reads as a run's does. */
export function failureSummary(cause: string): Child[] {
  return [el('h2', 'eyebrow', 'Result'), el('strong', 'bad', 'The mission broke down'), el('pre', '', cause)];
}
