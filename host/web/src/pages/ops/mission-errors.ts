import { button, el } from '../common/dom.js';
import type { Api } from './api.js';
import { LiveList } from '../common/live-list.js';
import { section } from './parts.js';
import type { Polling } from './polling.js';
import { RunPages } from './run-pages.js';
import type { RunRecord } from './wire.js';
import { dateAndTime, gistOf, reasonOf } from './words.js';

const PAGE_SIZE = 10;

/** The runs whose mission broke down, each with its cause and backtrace. */
export function missionErrors(api: Api, polling: Polling, showRun: (id: string) => void): HTMLElement {
  const rows = new LiveList<RunRecord>(
    el('ul', 'errors'),
    ({ id }) => id,
    (run) => ({ element: errorItem(run, () => showRun(run.id)) }),
  );
  const listing = { rows, pageSize: PAGE_SIZE, filter: { outcome: 'error' }, whenEmpty: 'No mission has broken down.' };
  const { pager } = new RunPages(api, polling, listing);
  return section('errors', 'Mission errors', [], rows.element, pager.element);
}

function errorItem(run: RunRecord, showRun: () => void): HTMLElement {
  const cause = reasonOf(run);
  const summary = el(
    'summary',
    '',
    el('strong', '', `${run.mission}@${run.version}`),
    el('span', 'dim', ` ${dateAndTime(run.endedAt ?? run.openedAt)} on ${run.server}`),
    el('span', 'bad cause', gistOf(cause)),
  );
  const about = el('div', 'actions', button('Details', 'small', showRun), el('code', 'dim', run.id));
  return el('li', '', el('details', '', summary, el('pre', '', cause), about));
}
