import type { Api } from './api.js';
import { Pages } from './pages.js';
import { choice, section } from './parts.js';
import { SLOW_REFRESH_MS, type Polling } from './polling.js';
import { column, Table } from './table.js';
import type { UsageEntry } from './wire.js';
import { amount, milliseconds, roughly, seconds } from './words.js';

const PAGE_SIZE = 10;
const GROUPINGS = ['mission', 'creator', 'run'].map((by): [string, string] => [by, `By ${by}`]);

/** What missions have cost, over all the time that the API has figures of. */
export function usage(api: Api, polling: Polling): HTMLElement {
  const table = new Table<UsageEntry>('Usage', ({ of }) => of, [
    column('Of', ({ of }) => of || '–'),
    column('Runs', ({ runs }) => amount(runs)),
    column('CPU', ({ cpuS }) => (cpuS < 1 ? milliseconds(cpuS * 1000) : seconds(cpuS))),
    column('Fuel', ({ fuel }) => roughly(fuel)),
    column('Players’ time', ({ playerS }) => `${amount(playerS / 60)} min`),
  ]);
  const pages = new Pages(polling, {
    rows: table.rows,
    fetch: (query) => api.usage(query).then(({ usage, next }) => [usage, next]),
    pageSize: PAGE_SIZE,
    pauseMs: SLOW_REFRESH_MS,
    whenEmpty: 'Nothing has been used yet.',
  });
  const by = choice('Sum by', GROUPINGS, () => pages.filterBy({ by: by.value }));
  return section('usage', 'Usage', [by], table.element, pages.pager.element);
}
