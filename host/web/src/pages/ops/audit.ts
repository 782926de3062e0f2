import { el } from '../common/dom.js';
import type { Api } from './api.js';
import { Pages } from './pages.js';
import { searchField, section, twoLines } from './parts.js';
import type { Polling } from './polling.js';
import { column, Table } from './table.js';
import type { AuditEntry } from './wire.js';
import { dateAndTime } from './words.js';

const PAGE_SIZE = 15;

/** What each key has changed. */
export function audit(api: Api, polling: Polling): HTMLElement {
  const table = new Table<AuditEntry>('Audit trail', ({ id }) => id, [
    column(
      'Operation',
      ({ operation, at }) => ({ operation, at }),
      ({ operation, at }) => twoLines(operation, dateAndTime(at)),
    ),
    column(
      'Path',
      ({ path, detail }) => ({ path, detail }),
      ({ path, detail }) => twoLines(el('code', '', path), detail),
    ),
    column(
      'Key',
      ({ key }) => key,
      (key) => [el('code', '', key)],
    ),
  ]);
  const pages = new Pages(polling, {
    rows: table.rows,
    fetch: (query) => api.audit(query).then(({ entries, next }) => [entries, next]),
    pageSize: PAGE_SIZE,
    isNewestFirst: true,
    whenEmpty: 'No changes.',
  });
  const key = searchField('Changes by', 'Key’s id, or root', () => pages.filterBy({ key: key.value.trim() }));
  return section('audit', 'Audit trail', [key], table.element, pages.pager.element);
}
