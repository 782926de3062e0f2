import { expect, test } from 'vitest';
import type { RunResult } from '../src/client/index.js';
import { outcomeLine } from '../src/pages/common/words.js';

test.each([
  [[undefined, undefined], 'Mission complete'],
  [[1], 'Mission complete'],
  [[2, 1], 'Bo wins'],
  [[1, 1], 'A dead heat'],
])('a complete run with the placings %j is headed "%s"', (places, line) => {
  const result = { outcome: 'complete', seats: places.map((place, seat) => ({ seat, place })) } as RunResult;
  expect(outcomeLine(result, undefined, (seat) => ['Ada', 'Bo'][seat])).toBe(line);
});
