import { button, el } from '../common/dom.js';
import { clockTime, counted } from '../common/words.js';
import type { Api } from './api.js';
import { LiveList } from '../common/live-list.js';
import { badge, choice, option, searchField, section, twoLines } from './parts.js';
import type { Polling } from './polling.js';
import { Pages } from './pages.js';
import { column, Table } from './table.js';
import type { RunRecord, RunStatus } from './wire.js';
import { dateAndTime, gistOf, OUTCOME_TONES, reasonOf, verdictOf } from './words.js';

const PAGE_SIZE = 15;
const MISSIONS_REFRESH_MS = 30_000;
const NAMED_ACCOUNTS = 3;
const STATUSES: RunStatus[] = ['open', 'ended', 'lost', 'closed'];

/** The runs and what became of them. */
export function results(api: Api, polling: Polling, showRun: (id: string) => void): HTMLElement {
  const table = new Table<RunRecord>('Results', ({ id }) => id, [
    column(
      'Run',
      ({ id, openedAt }) => ({ id, openedAt }),
      ({ id, openedAt }) => twoLines(el('code', '', id), dateAndTime(openedAt)),
    ),
    column(
      'Mission',
      ({ mission, version }) => ({ mission, version }),
      ({ mission, version }) => twoLines(mission, version),
    ),
    column(
      'Outcome',
      (run) => ({ verdict: verdictOf(run), reason: gistOf(reasonOf(run)) }),
      ({ verdict, reason }) => twoLines(badge(...verdict), reason),
    ),
    column('Played', ({ result }) => (result ? clockTime(Math.round(result.durationS)) : '–')),
    column('Accounts', accountsOf),
    column(
      'Action',
      ({ id }) => id,
      (id) => [
        Object.assign(
          button('Details', 'small', () => showRun(id)),
          { ariaLabel: `Details of ${id}` },
        ),
      ],
    ),
  ]);
  const pages = new Pages(polling, {
    rows: table.rows,
    pageSize: PAGE_SIZE,
    fetch: (query) => api.runs(query).then(({ runs, next }) => [runs, next]),
    isNewestFirst: true,
    whenEmpty: 'No runs.',
  });

  const filter = () =>
    pages.filterBy({
      status: status.value,
      outcome: outcome.value,
      mission: mission.value,
      account: account.value.trim(),
    });
  const anyOf = (any: string, values: string[]) =>
    ['', ...values].map((value): [string, string] => [value, value || any]);
  const status = choice('Status', anyOf('Any status', STATUSES), filter);
  const outcome = choice('Outcome', anyOf('Any outcome', Object.keys(OUTCOME_TONES)), filter);
  const mission = choice('Mission', [], filter);
  const account = searchField('Account', 'Exact account', filter);

  const missions = new LiveList<string>(mission, String, (id) => ({ element: option(id, id || 'Any mission') }));
  missions.show(['']);
  polling.start(async () => missions.show(['', ...(await api.missionIds())]), { pauseMs: MISSIONS_REFRESH_MS });

  const controls = [status, outcome, mission, account, lookUp(showRun)];
  return section('results', 'Results', controls, table.element, pages.pager.element);
}

function accountsOf({ roster }: RunRecord): string {
  const people = roster.filter(({ bot }) => !bot).map(({ account }) => account);
  const [unnamed, bots] = [people.length - NAMED_ACCOUNTS, roster.length - people.length];
  const parts = [
    ...people.slice(0, NAMED_ACCOUNTS),
    unnamed > 0 && `${unnamed} more`,
    bots > 0 && counted(bots, 'bot'),
  ];
  return parts.filter(Boolean).join(', ');
}

function lookUp(showRun: (id: string) => void): HTMLElement {
  const field = Object.assign(searchField('Run id', 'Run id'), { required: true, pattern: '.*\\w.*' });
  const form = el('form', 'look-up', field, el('button', '', 'Look up'));
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    // A room's id is its run's, then a dot and the attempt.
    showRun(field.value.trim().replace(/\.\w+$/, ''));
  });
  return form;
}
