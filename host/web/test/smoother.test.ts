import { expect, test } from 'vitest';
import type { Pose, Poses } from '../src/client/prediction/pose.js';
import { Smoother } from '../src/client/prediction/smoother.js';

const SPEED = 28;
const LEAD_MS = 250;
const FRAME_MS = 10;

const carAt = (ms: number): Pose => ({
  position: [(SPEED * ms) / 1000, 0, 0],
  rotation: [0, 0, 0],
  velocity: [SPEED, 0, 0],
});

/** Where a fast car is shown in each frame of three seconds, if it is predicted whenever `isPredicted` says. */
function shownPath(isPredicted: (ms: number) => boolean): number[] {
  const smoother = new Smoother();
  return Array.from({ length: 3000 / FRAME_MS + 1 }, (_, frame) => {
    const ms = frame * FRAME_MS;
    const predicted: Poses = new Map(isPredicted(ms) ? [[1, carAt(ms + LEAD_MS)]] : []);
    return (smoother.show(predicted, () => carAt(ms), ms).get(1) ?? carAt(ms)).position[0];
  });
}

test.each([
  ['for a second', (ms: number) => ms >= 500 && ms < 1500],
  ['off and on', (ms: number) => ms >= 500 && ms < 1500 && (ms < 700 || ms >= 900)],
])('a car that is predicted %s neither jumps nor goes backwards', (_, isPredicted) => {
  const path = shownPath(isPredicted);
  const steps = path.slice(1).map((x, index) => x - (path[index] ?? NaN));
  expect(Math.min(...steps)).toBeGreaterThanOrEqual(0);
  // Its lead is 7 m.
  expect(Math.max(...steps)).toBeLessThan(1);
  expect(path[1490 / FRAME_MS]).toBeCloseTo(carAt(1490 + LEAD_MS).position[0], 1);
  expect(path.at(-1)).toBe(carAt(3000).position[0]);
});
