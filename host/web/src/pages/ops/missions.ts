import { el, type Child } from '../common/dom.js';
import { clockTime, counted } from '../common/words.js';
import type { Api, Query } from './api.js';
import { confirmThen } from './dialogs.js';
import { Pages } from './pages.js';
import { Attempts, badge, choice, rowButton, searchField, section, twoLines, type Tone } from './parts.js';
import { SLOW_REFRESH_MS, type Polling } from './polling.js';
import { column, Table } from './table.js';
import type { Trial, TrialGame, VersionEntry, VersionState } from './wire.js';
import { amount, gistOf, milliseconds, OUTCOME_TONES, roughly } from './words.js';

const PAGE_SIZE = 10;
const MIB = 1024 * 1024;
const STATE_TONES: Record<VersionState, Tone> = { held: 'warn', live: 'good', disabled: 'bad' };
const STATES = Object.keys(STATE_TONES).map((state): [string, string] => [state, state]);

interface Version extends VersionEntry {
  /** False too for a key that may not list the missions. */
  isCurrent: boolean;
}

const nameOf = ({ mission, version }: VersionEntry) => `${mission}@${version}`;

/** The versions that were published, how their trials went, and their review. */
export function missions(api: Api, polling: Polling): HTMLElement {
  const attempts = new Attempts();
  const mayChange = api.may('setVersionState') || api.may('setCurrentVersion');
  const table = new Table<Version>('Missions', nameOf, [
    column(
      'Mission',
      ({ mission, version }) => ({ mission, version }),
      ({ mission, version }) => twoLines(el('strong', '', mission), version),
    ),
    column('Creator', ({ creator }) => creator ?? '–'),
    column(
      'State',
      ({ state, isCurrent }) => ({ state, isCurrent }),
      ({ state, isCurrent }) => twoLines(badge(state, STATE_TONES[state]), isCurrent && 'current'),
    ),
    column(
      'Trial',
      ({ trial, creator }) => ({ trial, creator }),
      ({ trial, creator }) => (trial ? trialLines(trial) : [el('span', 'dim', creator ? 'Not tried yet' : '–')]),
    ),
    mayChange &&
      column(
        'Action',
        (version) => version,
        (version) => [actions(api, version, attempts, pages.refresh)],
      ),
  ]);
  const pages: Pages<Version> = new Pages(polling, {
    rows: table.rows,
    fetch: (query) => fetchVersions(api, query),
    pageSize: PAGE_SIZE,
    pauseMs: SLOW_REFRESH_MS,
    whenEmpty: 'No published versions.',
  });

  const filter = () => pages.filterBy({ state: state.value, mission: mission.value.trim() });
  const state = choice('State of review', [['', 'Any state'], ...STATES], filter);
  const mission = searchField('Versions of', 'Exact mission', filter);
  return section('missions', 'Missions', [state, mission], attempts.problem, table.element, pages.pager.element);
}

async function fetchVersions(api: Api, query: Query): Promise<[Version[], string | null]> {
  const { versions, next } = await api.versions(query);
  if (versions.length > 0 && api.may('listMissions')) await api.missionIds();
  const current = new Set(api.missions.filter(({ state }) => state !== null).map(({ digest }) => digest));
  return [versions.map((version) => ({ ...version, isCurrent: current.has(version.digest) })), next];
}

function actions(api: Api, version: Version, attempts: Attempts, refresh: () => void): HTMLElement {
  const subject = nameOf(version);
  const offer = (label: string, act: () => void) => rowButton(label, `${label} ${subject}`, act);
  const mayBecome = (state: VersionState) => api.may('setVersionState') && version.state !== state;
  const become = (state: VersionState) => () => api.setState(version, state).then(refresh);
  const mayBeChosen = api.may('setCurrentVersion') && !version.isCurrent && version.state !== 'disabled';
  const choose = () => api.makeCurrent(version).then(refresh);

  const consequence =
    'It opens no new room, and those that are open play on. If it is current, the mission’s bare id is unplayable until you choose another.';
  const question = { title: 'Disable this version?', subject, consequence, verb: 'Disable version' };
  return el(
    'div',
    'row-actions',
    mayBeChosen && offer('Make current', () => attempts.make(choose)),
    mayBecome('live') && offer('Set live', () => attempts.make(become('live'))),
    mayBecome('held') && offer('Hold', () => attempts.make(become('held'))),
    mayBecome('disabled') && offer('Disable', () => confirmThen(question, become('disabled'))),
  );
}

function trialLines({ problem, games }: Trial): Child[] {
  return [problem && el('p', 'bad', problem), ...games.map(gameLines)];
}

function gameLines(game: TrialGame): HTMLElement {
  const { bots, outcome, reason, playedS } = game;
  const costs = [
    `CPU ${milliseconds(Math.round(game.cpuS * 1000))}`,
    `${roughly(game.fuelToStart)} fuel to start`,
    `peaks: ${roughly(game.peakFuelInATick)} fuel a tick`,
    `${amount(game.peakMemoryBytes / MIB)} MiB`,
    `${amount(game.peakEntities)} ${game.peakEntities === 1 ? 'entity' : 'entities'}`,
  ];
  return el(
    'div',
    'trial',
    outcome ? badge(outcome, OUTCOME_TONES[outcome]) : badge('unfinished', 'dim'),
    ` ${counted(bots, 'bot')}, ${clockTime(Math.round(playedS))}`,
    reason && ` · ${gistOf(reason)}`,
    el('p', 'dim aside', costs.join(' · ')),
  );
}
