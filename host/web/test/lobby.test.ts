import { afterEach, expect, test, vi } from 'vitest';
import type { MissionInfo, Mode } from '../src/client/index.js';
import { fetchLobby, fetchResult } from '../src/pages/common/party/api.js';
import { Presence } from '../src/pages/common/party/presence.js';
import { awaitRecording, awaitResult } from '../src/pages/common/party/results.js';
import { needsBots, standingOf } from '../src/pages/lobby/party-rules.js';

afterEach(() => {
  vi.unstubAllGlobals();
  vi.useRealTimers();
});

const notFound = () => Response.json({ code: 'NOT_FOUND', message: 'raw', retryable: false }, { status: 404 });

test.each([
  ['an answer that is cut short', new Response('{"missions":'), true],
  ['the JSON of a proxy', Response.json({ message: 'no upstream' }, { status: 502 }), true],
  ['a refusal', Response.json({ code: 'LOBBY_CLOSED', message: '', retryable: false }, { status: 403 }), false],
])('whether the lobby asks again after %s', async (_, response, retryable) => {
  vi.stubGlobal('fetch', () => Promise.resolve(response));
  await expect(fetchLobby()).rejects.toMatchObject({ retryable });
});

test('a refusal is worded for what was asked', async () => {
  vi.stubGlobal('fetch', () => Promise.resolve(notFound()));
  await expect(fetchResult('run')).rejects.toThrow(/^There is no such result/);
});

test('a result and its recording are waited for', async () => {
  const answers = [notFound(), ...[false, false, true].map((recorded) => Response.json({ result: {}, recorded }))];
  vi.stubGlobal('fetch', () => Promise.resolve(answers.shift()));
  vi.useFakeTimers();
  const recorded = awaitResult('run').then(awaitRecording);
  await vi.runAllTimersAsync();
  expect(await recorded).toBe(true);
});

test('a waiting request that is never answered is given up for a new one', async () => {
  const asked: AbortSignal[] = [];
  vi.stubGlobal('addEventListener', () => undefined);
  vi.stubGlobal('fetch', (_: string, { signal }: { signal: AbortSignal }) => new Promise(() => asked.push(signal)));
  vi.useFakeTimers();
  new Presence({ party: 'p', member: 'm' }, { changed: vi.fn(), failed: vi.fn() }).start();
  await vi.advanceTimersToNextTimerAsync();
  expect(asked.map(({ aborted }) => aborted)).toEqual([true, false]);
});

test.each<[Mode, sizes: string, players: number, needed: boolean]>([
  ['coop', '1-4', 1, false],
  ['coop', '3-4', 2, true],
  ['versus', '1-4 1-4', 1, true],
  ['versus', '1-4 1-4', 2, false],
  ['versus', '2-4 2-4', 3, true],
  ['versus', '1-1 3-5', 4, false],
  ['versus', '1-1 1-1 1-1', 2, false],
])('whether %s with teams of %s needs bots for %i', (mode, sizes, players, needed) => {
  const teams = sizes.split(' ').map((size) => ({ name: '', min: Number(size[0]), max: Number(size[2]) }));
  expect(needsBots({ mode, teams } as MissionInfo, players)).toBe(needed);
});

test.each([
  ['a held seat', 'dropped', true, false, 'enter'],
  ['a seat that the server has yet to hear was left', 'present', false, true, 'wait'],
  ['a seat that was left in an outage', 'dropped', false, true, 'mayRejoin'],
  ['a seat that is gone', 'gone', true, false, 'mayRejoin'],
  ['no seat, and one open', null, true, false, 'takeSeat'],
  ['no seat, and none open', null, false, false, 'wait'],
] as const)('where a member stands with %s', (_, seat, open, hasLeft, standing) => {
  expect(standingOf({ playing: true, open, seat }, hasLeft)).toBe(standing);
});
