import { expect, test } from 'vitest';
import { quatOf, rotate, type Rotation } from '../src/client/math.js';
import type { Pose, Poses } from '../src/client/pose.js';
import { Smoother } from '../src/client/prediction/smoother.js';
import { near } from './fixtures.js';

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

/** What is shown, so long after a state has moved the prediction from one pose to another. */
function corrected(from: Pose, to: Pose, ms: number): Pose {
  const smoother = new Smoother();
  const show = (pose: Pose, now: number, restarted = false) =>
    smoother.show(new Map([[1, pose]]), () => from, now, restarted);
  show(from, 0);
  show(to, 0, true);
  return show(to, ms).get(1) ?? from;
}

const HALF_FADED_MS = 100 * Math.LN2;

test('a ball that is corrected over its pole turns the short way', () => {
  const ball = (rotation: Rotation): Pose => ({ ...carAt(0), rotation });
  const { rotation } = corrected(ball([0, 1.4, 0]), ball([Math.PI, 1.4, Math.PI]), HALF_FADED_MS);
  expect(rotate(quatOf(rotation), [1, 0, -1])).toEqual(near([1, 1, 0]));
});

test('a part that is corrected to unturned swings shut about its pivot', () => {
  const open: Pose = { ...carAt(0), rotation: [1, 0, 0], pivot: [30, 0, 0] };
  expect(corrected(open, carAt(0), HALF_FADED_MS)).toMatchObject({
    position: [0, 0, 0],
    rotation: near([0.5, 0, 0]),
    pivot: open.pivot,
  });
});
