import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Finder } from '../src/client/find.js';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

/** What it says at once, and after a minute of the same answer. */
async function verdicts(answer: object | null, isMissing: boolean) {
  vi.stubGlobal('fetch', () =>
    answer ? Promise.resolve(Response.json(answer)) : Promise.reject(new TypeError('failed')),
  );
  const finder = Object.assign(new Finder('http://api.test/api/v1/find?token=t'), { isMissing });
  const first = await finder.ask();
  vi.advanceTimersByTime(60_000);
  return [first, await finder.ask()].map((found) => (typeof found === 'string' ? found : (found?.reason ?? 'again')));
}

test.each([
  ['a run that is found', { joinUrl: 'ws://new' }, true, ['ws://new', 'ws://new']],
  ['one that is being resumed', { code: 'UNAVAILABLE' }, true, ['again', 'again']],
  ['one that has ended', { code: 'GONE', retryable: false }, false, ['noSuchRoom', 'noSuchRoom']],
  ['a lost one whose server is away', { code: 'GONE', retryable: true }, false, ['again', 'again']],
  ['a lost one whose server lacks it', { code: 'GONE', retryable: true }, true, ['noSuchRoom', 'noSuchRoom']],
  ['no API, and a server that is away', null, false, ['again', 'again']],
  ['no API, and a server that lacks the room', null, true, ['again', 'noSuchRoom']],
])('%s', async (_, answer, isMissing, expected) => {
  expect(await verdicts(answer, isMissing)).toEqual(expected);
});
