import type { Api } from './api.js';
import { Pages } from './pages.js';
import { section } from './parts.js';
import type { Polling } from './polling.js';
import { column, Table } from './table.js';
import type { QueueEntry } from './wire.js';
import { amount, seconds } from './words.js';

const PAGE_SIZE = 10;

export function queues(api: Api, polling: Polling): HTMLElement {
  const table = new Table<QueueEntry>('Queues', ({ name }) => name, [
    column('Queue', ({ name }) => name),
    column('Mission', ({ mission }) => mission),
    column('Players', ({ players }) => players ?? 'The mission’s most'),
    column('Bots after', ({ botsAfterS }) => (botsAfterS === null ? 'Never' : seconds(botsAfterS))),
    column('Tickets waiting', ({ waiting }) => amount(waiting)),
  ]);
  const { pager } = new Pages(polling, {
    rows: table.rows,
    fetch: (query) => api.queues(query).then(({ queues, next }) => [queues, next]),
    pageSize: PAGE_SIZE,
    whenEmpty: 'No queues.',
  });
  return section('queues', 'Queues', [], table.element, pager.element);
}
