import { el } from '../common/dom.js';
import type { Api } from './api.js';
import { Pages } from './pages.js';
import { Attempts, badge, rowButton, section, twoLines } from './parts.js';
import type { Polling } from './polling.js';
import { column, Table } from './table.js';
import type { FailedWebhook } from './wire.js';
import { amount, dateAndTime } from './words.js';

const PAGE_SIZE = 10;

/** The webhooks whose last try failed. */
export function webhooks(api: Api, polling: Polling): HTMLElement {
  const attempts = new Attempts();
  const redeliver = (id: string) => attempts.make(() => api.redeliver(id).then(pages.refresh));
  const table = new Table<FailedWebhook>('Failed webhooks', ({ event }) => event.id, [
    column(
      'Event',
      ({ event }) => ({ type: event.type, run: event.data.id, at: event.timestamp }),
      ({ type, run, at }) => twoLines(el('code', '', `${type} ${run}`), dateAndTime(at)),
    ),
    column('Failure', ({ failure }) => failure),
    column('Tries', ({ tries }) => amount(tries)),
    column(
      'Next try',
      ({ nextTryAt }) => nextTryAt,
      (at) => [at ? dateAndTime(at) : badge('given up', 'bad')],
    ),
    api.may('redeliverWebhook') &&
      column(
        'Action',
        ({ event }) => event.id,
        (id) => [
          el(
            'div',
            'row-actions',
            rowButton('Redeliver', `Redeliver ${id}`, () => redeliver(id)),
          ),
        ],
      ),
  ]);
  const pages: Pages<FailedWebhook> = new Pages(polling, {
    rows: table.rows,
    fetch: (query) => api.failedWebhooks(query).then(({ webhooks, next }) => [webhooks, next]),
    pageSize: PAGE_SIZE,
    whenEmpty: 'No webhook is failing.',
  });
  return section('webhooks', 'Webhooks', [], attempts.problem, table.element, pages.pager.element);
}
