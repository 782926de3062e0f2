import { button, el } from '../common/dom.js';
import type { Api } from './api.js';
import { confirmThen, showDialog } from './dialogs.js';
import { Pages } from './pages.js';
import { Attempts, badge, rowButton, section, twoLines } from './parts.js';
import { SLOW_REFRESH_MS, type Polling } from './polling.js';
import { column, Table } from './table.js';
import type { KeyEntry, Scope } from './wire.js';
import { dateAndTime } from './words.js';

const PAGE_SIZE = 10;
const SCOPES: [Scope, string][] = [
  ['read', 'see missions, runs and usage'],
  ['runs', 'open and end runs, and kick'],
  ['publish', 'upload, and choose the current version'],
  ['operate', 'review, and manage servers; not for a creator'],
];

export function keys(api: Api, polling: Polling): HTMLElement {
  const revoke = ({ id, name }: KeyEntry) => {
    const consequence = 'Every request with it is refused from now on. This can’t be undone.';
    const question = { title: 'Revoke this key?', subject: `${name} (${id})`, consequence, verb: 'Revoke key' };
    confirmThen(question, () => api.revokeKey(id).then(pages.refresh));
  };
  const table = new Table<KeyEntry>('Keys', ({ id }) => id, [
    column(
      'Key',
      ({ id, name }) => ({ id, name }),
      ({ id, name }) => twoLines(el('strong', '', name), el('code', '', id)),
    ),
    column('Scopes', ({ scopes }) => scopes.join(', ')),
    column('Creator', ({ creator }) => creator ?? '–'),
    column('Made', ({ createdAt }) => dateAndTime(createdAt)),
    column(
      'Action',
      (key) => key,
      (key) =>
        key.revokedAt
          ? twoLines(badge('revoked', 'dim'), dateAndTime(key.revokedAt))
          : [rowButton('Revoke', `Revoke ${key.id}`, () => revoke(key))],
    ),
  ]);
  const pages: Pages<KeyEntry> = new Pages(polling, {
    rows: table.rows,
    fetch: (query) => api.keys(query).then(({ keys, next }) => [keys, next]),
    pageSize: PAGE_SIZE,
    pauseMs: SLOW_REFRESH_MS,
    whenEmpty: 'No keys but the root key.',
  });
  const make = button('New key', '', () => askForNewKey(api, pages.refresh));
  return section('keys', 'Keys', [make], table.element, pages.pager.element);
}

function askForNewKey(api: Api, made: () => void): void {
  const attempts = new Attempts();
  const name = Object.assign(el('input'), { required: true, maxLength: 256 });
  const creator = Object.assign(el('input'), { spellcheck: false, autocapitalize: 'none' });
  const boxes = SCOPES.map(([scope, meaning]) => {
    const box = Object.assign(el('input'), { type: 'checkbox', checked: scope === 'read' });
    return { scope, box, label: el('label', '', box, ` ${scope}`, el('span', 'dim', `: ${meaning}`)) };
  });
  const cancel = Object.assign(
    button('Cancel', '', () => dialog.close()),
    { type: 'button' },
  );
  const form = el(
    'form',
    'new-key',
    el('label', '', 'Name', name),
    el('label', '', 'Creator, if it is for a stranger', creator),
    el('fieldset', '', el('legend', '', 'Scopes'), ...boxes.map(({ label }) => label)),
    attempts.problem,
    el('div', 'actions', cancel, el('button', 'primary', 'Make key')),
  );
  const dialog = showDialog('New key', 'confirm', form);
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    attempts.make(async () => {
      const scopes = boxes.filter(({ box }) => box.checked).map(({ scope }) => scope);
      const { key } = await api.makeKey({ name: name.value.trim(), scopes, creator: creator.value.trim() || null });
      dialog.close();
      if (!api.signedOut.aborted) showOnce(key);
      made();
    });
  });
}

function showOnce(key: string): void {
  const attempts = new Attempts();
  const copy = button('Copy', '', () =>
    attempts.make(async () => {
      await navigator.clipboard.writeText(key);
      copy.textContent = 'Copied';
    }),
  );
  // Over plain HTTP a page has no clipboard. A click on the key selects it.
  copy.hidden = !isSecureContext;
  const done = button('Done', 'primary', () => dialog.close());
  const warning = el('p', '', 'Keep it now. It is not stored, and is never shown again.');
  const buttons = el('div', 'actions', copy, done);
  const dialog = showDialog('The new key', 'confirm', el('code', 'secret', key), warning, attempts.problem, buttons);
}
