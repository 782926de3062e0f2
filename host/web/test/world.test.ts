import { expect, test } from 'vitest';
import { Clock } from '../src/client/clock.js';
import type { Entity } from '../src/client/index.js';
import { Timeline } from '../src/client/timeline.js';
import { person, state } from './fixtures.js';

const TICK_MS = 1000 / 60;

function timelineOf(...frames: Entity[][]): Timeline {
  const timeline = new Timeline();
  frames.forEach((entities, index) => timeline.add(state(3 * index, { entities })));
  return timeline;
}

test('others move evenly between states, glide on briefly when states are late, and then stand', () => {
  const timeline = timelineOf([person(1, [0, 0, 0])], [person(1, [0.3, 0, 0])]);
  const xs = [1, 2.5, 6, 9, 600].map((tick) => timeline.at(tick).entities[0]?.position[0].toFixed(2));
  expect(xs).toEqual(['0.10', '0.25', '0.60', '0.90', '0.90']);
});

test('others turn the short way round', () => {
  const facing = (yaw: number) => [person(1, [0, 0, 0], { rotation: [yaw, 0, 0] })];
  expect(timelineOf(facing(3), facing(-3)).at(1.5).entities[0]?.rotation[0]).toBeCloseTo(Math.PI);
});

test('a respawn does not sweep across the map', () => {
  const timeline = timelineOf([person(1, [0, 0, 0])], [person(1, [80, 0, 0])]);
  expect(timeline.at(1).entities[0]).toMatchObject({ position: [80, 0, 0], velocity: [0, 0, 0] });
});

test.each([
  [20, 3],
  [150, 3],
  [200, 2],
])(
  'with a round trip of %i ms, others are shown %f ticks behind their newest state, within the rewind',
  (trip, behind) => {
    const clock = new Clock();
    let now = 0;
    for (let tick = 300; tick <= 900; tick += 3) {
      now = tick * TICK_MS + trip / 2;
      clock.stateArrived(tick, now);
      clock.inputApplied(tick, (tick - 0.5) * TICK_MS - trip / 2, now);
    }
    expect(900 - clock.seenTick(now)).toBeCloseTo(behind, 1);
    expect(clock.ownTick(now) + 1 - clock.seenTick(now)).toBeLessThanOrEqual(15);
  },
);
