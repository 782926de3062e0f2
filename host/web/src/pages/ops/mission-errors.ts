import { button, el } from '../common/dom.js';
import type { Api } from './api.js';
import { LiveList } from '../common/live-list.js';
import { section } from './parts.js';
import type { Polling } from './polling.js';
import { Pages } from './pages.js';
import type { LevelFailure, RunRecord } from './wire.js';
import { dateAndTime, gistOf, reasonOf } from './words.js';

const PAGE_SIZE = 10;

/** The runs and the latest level rooms whose mission broke down, each with its cause and backtrace. */
export function missionErrors(api: Api, polling: Polling, showRun: (id: string) => void): HTMLElement {
  const rows = new LiveList<RunRecord>(
    el('ul', 'errors'),
    ({ id }) => id,
    (run) => ({ element: errorItem(run, () => showRun(run.id)) }),
  );
  const { pager } = new Pages(polling, {
    rows,
    fetch: (query) => api.runs(query).then(({ runs, next }) => [runs, next]),
    isNewestFirst: true,
    pageSize: PAGE_SIZE,
    filter: { outcome: 'error' },
    whenEmpty: 'No run’s mission has broken down.',
  });
  const levels = new LiveList<LevelFailure>(
    el('ul', 'errors'),
    ({ id }) => id,
    (failure) => ({ element: item(failure, 'in a level room') }),
  );
  polling.start(async () => levels.show((await api.levelFailures(PAGE_SIZE)).failures));
  return section('errors', 'Mission errors', [], levels.element, rows.element, pager.element);
}

function errorItem(run: RunRecord, showRun: () => void): HTMLElement {
  const about = el('div', 'actions', button('Details', 'small', showRun), el('code', 'dim', run.id));
  return item({ ...run, at: run.endedAt ?? run.openedAt, cause: reasonOf(run) }, `on ${run.server}`, about);
}

function item({ mission, version, at, cause }: LevelFailure, where: string, ...more: HTMLElement[]): HTMLElement {
  const summary = el(
    'summary',
    '',
    el('strong', '', `${mission}@${version}`),
    el('span', 'dim', ` ${dateAndTime(at)} ${where}`),
    el('span', 'bad cause', gistOf(cause)),
  );
  return el('li', '', el('details', '', summary, el('pre', '', cause), ...more));
}
