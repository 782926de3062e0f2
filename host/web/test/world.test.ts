import { expect, test } from 'vitest';
import { Clock } from '../src/client/clock.js';
import type { Entity, State } from '../src/client/index.js';
import { NEUTRAL, type Input } from '../src/client/input.js';
import { Timeline } from '../src/client/timeline.js';
import { World } from '../src/client/world.js';
import { ground, person, state, WELCOME } from './fixtures.js';

const TICK_MS = 1000 / 60;
const FORWARD: Input = { ...NEUTRAL, move: [0, 1] };

/** A world whose player stands at the origin in tick 60, which is also the local time. Acknowledgements take no time. */
function standing(fields: Partial<State> = {}) {
  const world = new World();
  world.setMap(ground());
  world.restart(WELCOME);
  const arrive = (tick: number, more: Partial<State> = {}) =>
    world.add(
      state(tick, { you: 1, entities: [person(1, [0, 0, 0], { seat: 0 })], ...fields, ...more }),
      tick * TICK_MS,
    );
  arrive(60);
  return { world, arrive, positionAt: (tick: number) => world.view(NEUTRAL, tick * TICK_MS).you?.position ?? [] };
}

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

test('a key moves the player before the server has answered', () => {
  const { world, positionAt } = standing();
  world.inputSent(1, FORWARD, 60.2 * TICK_MS);
  expect(positionAt(60.5)[2]).toBeLessThan(0);
  expect(positionAt(90)[2]).toBeCloseTo(-2.6, 1);
});

test('a state that predates an input does not undo it', () => {
  const { world, arrive, positionAt } = standing();
  const slowAck = { ack: 1, ackTick: 72 };
  world.inputSent(1, NEUTRAL, 60.5 * TICK_MS);
  arrive(72, slowAck);
  world.inputSent(2, FORWARD, 72.5 * TICK_MS);
  expect(arrive(81, slowAck)[0]?.metres).toBeCloseTo(0);
  expect(positionAt(81)[2]).toBeCloseTo(-0.5, 1);
});

test('a held player stays put', () => {
  const { world, positionAt } = standing({ own: { ...state(0).own, held: true } });
  world.inputSent(1, { ...FORWARD, jump: true }, 60.2 * TICK_MS);
  expect(positionAt(80)).toEqual([expect.closeTo(0), expect.closeTo(0), expect.closeTo(0)]);
});

test('a tap of jump within one tick still jumps', () => {
  const { world, positionAt } = standing();
  world.inputSent(1, { ...NEUTRAL, jump: true }, 60.2 * TICK_MS);
  world.inputSent(2, NEUTRAL, 60.4 * TICK_MS);
  expect(positionAt(75)[1]).toBeGreaterThan(1);
});

test('a small correction fades in, and a large one is a jump', () => {
  const { arrive, positionAt } = standing();
  expect(arrive(63, { entities: [person(1, [1, 0, 0])] })).toEqual([{ metres: 1, driving: false }]);
  expect([63, 69, 100].map((tick) => positionAt(tick)[0]?.toFixed(1))).toEqual(['0.0', '0.6', '1.0']);
  arrive(102, { entities: [person(1, [40, 0, 0])] });
  expect(positionAt(102)[0]).toBe(40);
});

test('the riders of a predicted car stay in their seats', () => {
  const car = person(2, [0, 0.95, 0], { kind: 'car' });
  const rider = person(1, [-0.4, 0.6, 0], { seat: 0, parent: 2, place: 0 });
  const { world } = standing({ you: 2, entities: [rider, car], own: { ...state(0).own, velocity: [0, 0, -20] } });
  const { you, pawn } = world.view(NEUTRAL, 75 * TICK_MS);
  expect(you?.position[2]).toBeLessThan(-4);
  expect(pawn?.position[2]).toBeCloseTo(you?.position[2] ?? 0);
  expect(pawn?.position[0]).toBeCloseTo(-0.4);
});
