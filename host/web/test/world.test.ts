import { expect, test } from 'vitest';
import { Clock } from '../src/client/clock.js';
import type { Entity, PartState, Quat, Vec3 } from '../src/client/index.js';
import { add, quatOf, rotate, sub } from '../src/client/math.js';
import { multiply, rotationOf } from '../src/client/rotation.js';
import { Timeline } from '../src/client/timeline.js';
import { near, person, state } from './fixtures.js';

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

test('a person who turns while looking up stays upright', () => {
  const looking = (yaw: number) => [person(1, [0, 0, 0], { rotation: [yaw, 1.2, 0] })];
  expect(timelineOf(looking(0), looking(2)).at(1).entities[0]?.rotation).toEqual([expect.closeTo(2 / 3), 1.2, 0]);
});

/** Where a rotation puts three edges, which is the same for all the ways of writing it. */
const edgesOf = (rotation: Quat) => [
  ...rotate(rotation, [1, 0, 0]),
  ...rotate(rotation, [0, 1, 0]),
  ...rotate(rotation, [0, 0, 1]),
];

test.each([0, 0.02, 1])('a ball whose poles are tilted by %f rolls evenly over them', (tilt) => {
  const rolled = (tick: number) => multiply(quatOf([0, (-Math.PI / 8) * tick, 0]), quatOf([tilt, 0, 0]));
  const states = Array.from({ length: 12 }, (_, index) => [
    person(1, [0, 0, 0], { rotation: rotationOf(rolled(3 * index)) }),
  ]);
  const timeline = timelineOf(...states);
  for (let tick = 0; tick < 38; tick += 0.5) {
    const shown = quatOf(timeline.at(tick).entities[0]?.rotation ?? [NaN, NaN, NaN]);
    expect(edgesOf(shown), `tick ${tick}`).toEqual(near(edgesOf(rolled(tick))));
  }
});

/** Where the point (12, 0, 0) of a part is shown half-way between two states. */
function tipBetween(...poses: Pick<PartState, 'offset' | 'turn'>[]): Vec3 {
  const timeline = new Timeline();
  poses.forEach((pose, index) =>
    timeline.add(state(3 * index, { parts: [{ name: 'arm', visible: true, solid: true, ...pose }] })),
  );
  const { offset = [NaN, NaN, NaN], turn = hinged(0).turn } = timeline.at(1.5).parts[0] ?? {};
  return add(add(rotate(turn.rotation, sub([12, 0, 0], turn.pivot)), turn.pivot), offset);
}

const hinged = (yaw: number) => ({
  offset: [0, 0, 0] as Vec3,
  turn: { rotation: quatOf([yaw, 0, 0]), pivot: [10, 0, 0] as Vec3 },
});

test('a part turns about its pivot between states, also from rest and back to it', () => {
  const halfOpen = near([10 + Math.SQRT2, 0, -Math.SQRT2]);
  expect(tipBetween(hinged(Math.PI / 8), hinged((3 * Math.PI) / 8))).toEqual(halfOpen);
  expect(tipBetween({ offset: [0, 0, 0] }, hinged(Math.PI / 2))).toEqual(halfOpen);
  expect(tipBetween(hinged(Math.PI / 2), { offset: [0, 0, 0] })).toEqual(halfOpen);
});

test('a part that is given another pivot turns about the new one', () => {
  const same = { offset: [10, 0, 10] as Vec3, turn: { ...hinged(Math.PI / 2).turn, pivot: [0, 0, 0] as Vec3 } };
  const opening = tipBetween(hinged(0), hinged(Math.PI / 2));
  expect(tipBetween(same, hinged(0))).toEqual(near(opening));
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
