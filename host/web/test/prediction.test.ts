/** The client's world with the real `movement.wasm`, on states that are made up. */

import { afterEach, expect, test, vi } from 'vitest';
import type { Entity, MapGeometry, Scene, State, Vec3 } from '../src/client/index.js';
import { NEUTRAL, type Input } from '../src/client/input.js';
import { distance } from '../src/client/math.js';
import { Predictor } from '../src/client/prediction/predictor.js';
import { Simulator, type MovementExports } from '../src/client/prediction/simulator.js';
import { instantiateMovement } from '../src/client/prediction/wasm-loader.js';
import { World } from '../src/client/world.js';
import { Footing } from '../src/pages/game/view/footing.js';
import { box, ground, person, SCENE, state, WELCOME } from './fixtures.js';

const TICK_MS = 1000 / 60;
const FORWARD: Input = { ...NEUTRAL, move: [0, 1] };
const AT_REST = state(0).own;

interface Setup {
  scene?: Scene;
  geometry?: MapGeometry;
  wasm?: MovementExports;
}

/** A world whose player stands at the origin in tick 60, which is also the local time. Acknowledgements take no time. */
async function standing(fields: Partial<State> = {}, { scene = SCENE, geometry = ground(), wasm }: Setup = {}) {
  const world = new World();
  world.predictWith(new Predictor(new Simulator(wasm ?? (await instantiateMovement()))));
  world.setMap(scene, geometry);
  world.restart({ ...WELCOME, scene });
  const arrive = (tick: number, more: Partial<State> = {}) =>
    world.add(
      state(tick, { you: 1, entities: [person(1, [0, 0, 0], { seat: 0 })], ...fields, ...more }),
      tick * TICK_MS,
    );
  arrive(60);
  const viewAt = (tick: number) => world.view(NEUTRAL, tick * TICK_MS);
  return { world, arrive, viewAt, positionAt: (tick: number) => viewAt(tick).you?.position ?? [] };
}

/** A player on a raft that sets off in tick 63, towards +x at 3 m/s for half a second. */
async function rafting(scene: Scene) {
  const parts = [{ name: 'raft', nodes: [], colliders: [box([0, 0.5, 0], [4, 0.5, 4])] }];
  const entities = [person(1, [0, 1, 0], { seat: 0 })];
  const rider = await standing({ entities }, { scene, geometry: { ...ground(), parts } });
  rider.world.slides = [{ name: 'raft', to: [1.5, 0, 0], endsTick: 93 }];
  rider.arrive(63);
  return rider;
}

const silenceWarnings = () => vi.spyOn(console, 'warn').mockImplementation(() => undefined);
afterEach(() => vi.restoreAllMocks());

test('a key moves the player before the server has answered', async () => {
  const { world, positionAt } = await standing();
  world.inputSent(1, FORWARD, 60.2 * TICK_MS);
  expect(positionAt(60.5)[2]).toBeLessThan(0);
  expect(positionAt(90)[2]).toBeCloseTo(-2.6, 1);
});

test('a state that predates an input does not undo it', async () => {
  const { world, arrive, positionAt } = await standing();
  const slowAck = { ack: 1, ackTick: 72 };
  world.inputSent(1, NEUTRAL, 60.5 * TICK_MS);
  arrive(72, slowAck);
  world.inputSent(2, FORWARD, 72.5 * TICK_MS);
  expect(arrive(81, slowAck)[0]?.metres).toBeCloseTo(0);
  expect(positionAt(81)[2]).toBeCloseTo(-0.5, 1);
});

test('a held player stays put', async () => {
  const { world, positionAt } = await standing({ own: { ...AT_REST, held: true } });
  world.inputSent(1, { ...FORWARD, jump: true }, 60.2 * TICK_MS);
  expect(positionAt(80)).toEqual([expect.closeTo(0), expect.closeTo(0), expect.closeTo(0)]);
});

test('a tap of jump within one tick still jumps', async () => {
  const { world, positionAt } = await standing();
  world.inputSent(1, { ...NEUTRAL, jump: true }, 60.2 * TICK_MS);
  world.inputSent(2, NEUTRAL, 60.4 * TICK_MS);
  expect(positionAt(75)[1]).toBeGreaterThan(1);
});

test('a small correction fades in, and a large one is a jump', async () => {
  const { arrive, positionAt } = await standing();
  expect(arrive(63, { entities: [person(1, [1, 0, 0])] })).toEqual([{ metres: 1, driving: false }]);
  expect([63, 69, 100].map((tick) => positionAt(tick)[0]?.toFixed(1))).toEqual(['0.0', '0.6', '1.0']);
  arrive(102, { entities: [person(1, [40, 0, 0])] });
  expect(positionAt(102)[0]).toBe(40);
});

test('the riders of a predicted car stay in their seats', async () => {
  const car = person(2, [0, 0.95, 0], { kind: 'car' });
  const rider = person(1, [-0.4, 0.6, 0], { seat: 0, parent: 2, place: 0 });
  const { world } = await standing({ you: 2, entities: [rider, car], own: { ...AT_REST, velocity: [0, 0, -20] } });
  const { you, pawn } = world.view(NEUTRAL, 75 * TICK_MS);
  expect(you?.position[2]).toBeLessThan(-4);
  expect(pawn?.position[2]).toBeCloseTo(you?.position[2] ?? 0);
  expect(pawn?.position[0]).toBeCloseTo(-0.4);
});

test('a key shows in the frame that reads it, though that tick has been shown without', async () => {
  const { world, positionAt } = await standing();
  expect(positionAt(70.2)[2]).toBeCloseTo(0, 5);
  world.inputSent(1, FORWARD, 70.3 * TICK_MS);
  expect(positionAt(70.9)[2]).toBeLessThan(-0.005);
});

test('looking often changes nothing', async () => {
  const [often, once] = [await standing(), await standing()];
  for (let frame = 0; frame < 50; frame++) {
    const tick = 60.1 + frame * 0.6;
    const input: Input = { ...FORWARD, look: [Math.floor(frame / 4) / 5, 0], jump: frame === 9 };
    often.positionAt(tick);
    for (const { world } of [often, once]) world.inputSent(frame + 1, input, tick * TICK_MS);
  }
  expect(often.positionAt(92)).toEqual(once.positionAt(92));
  expect(once.positionAt(92)[0]).toBeLessThan(-0.5);
});

test('a drifting look costs no replay, and is only centimetres off after half a second without a state', async () => {
  const wasm = await instantiateMovement();
  const rewind = vi.fn(() => wasm.rewind());
  const [often, once] = [await standing({}, { wasm: { ...wasm, rewind } }), await standing()];
  for (let sent = 0; sent < 15; sent++) {
    const tick = 60.1 + sent * 2;
    often.positionAt(tick);
    for (const { world } of [often, once])
      world.inputSent(sent + 1, { ...FORWARD, look: [sent / 15, 0] }, tick * TICK_MS);
  }
  expect(distance(often.positionAt(90) as Vec3, once.positionAt(90) as Vec3)).toBeLessThan(0.1);
  expect(rewind, 'for the key').toHaveBeenCalledOnce();
});

test('inputs that were sent before a turn walk the new way', async () => {
  const { world, positionAt } = await standing();
  world.inputSent(1, FORWARD, 60.2 * TICK_MS);
  world.turn([Math.PI / 2, 0]);
  expect(positionAt(90)).toEqual([expect.closeTo(-2.6, 1), expect.closeTo(0), expect.closeTo(0)]);
});

test('a rider stays put on a sliding part, which rays meet where it is shown', async () => {
  const { viewAt } = await rafting(SCENE);
  for (let tick = 63.5; tick < 105; tick += 1.3) {
    const { you, parts } = viewAt(tick);
    expect(parts).toMatchObject([{ name: 'raft', visible: true, solid: true }]);
    expect(parts[0]?.offset[0], `the raft in ${tick}`).toBeCloseTo(Math.min(1.5, (tick - 63) / 20), 2);
    expect(you?.position[0], `the rider in ${tick}`).toBeCloseTo(parts[0]?.offset[0] ?? NaN, 2);
  }
  const hit = viewAt(105).raycastMap({ origin: [5.2, 3, 0], direction: [0, -1, 0] }, 9);
  expect([hit?.part, hit?.distance]).toEqual(['raft', expect.closeTo(2)]);
});

test("a rider's legs stand still", async () => {
  const { viewAt } = await rafting(SCENE);
  const footing = new Footing();
  footing.update(viewAt(70), 1 / 60);
  const view = viewAt(71);
  footing.update(view, 1 / 60);
  expect(view.you?.velocity[0]).toBeCloseTo(3);
  expect(view.you && footing.strideOf(view.you, view)).toEqual([expect.closeTo(0), 0, 0]);
});

test.each([1, undefined])('with simulation %s in the scene, a part slides away under its rider', async (simulation) => {
  const { viewAt } = await rafting({ ...SCENE, simulation });
  const { you, parts } = viewAt(100);
  expect([you?.position[0], parts[0]?.offset[0]]).toEqual([expect.closeTo(0), expect.closeTo(1.5)]);
});

test('a simulation from the future is interpolated', async () => {
  const warn = silenceWarnings();
  const { world, arrive, positionAt } = await standing({}, { scene: { ...SCENE, simulation: 999 } });
  world.inputSent(1, FORWARD, 60.2 * TICK_MS);
  expect(positionAt(62)).toEqual([0, 0, 0]);
  expect(arrive(63, { entities: [person(1, [0.3, 0, 0])] })).toEqual([]);
  expect(positionAt(64.5)[0]).toBeCloseTo(0.15);
  expect(warn).toHaveBeenCalledOnce();
});

test.each(['load', 'observe', 'step', 'poses'])('after a trap in %s, the game goes on unpredicted', async (name) => {
  const warn = silenceWarnings();
  const trap = () => {
    throw new WebAssembly.RuntimeError('unreachable');
  };
  const { world, arrive, positionAt } = await standing(
    {},
    { wasm: { ...(await instantiateMovement()), [name]: trap } },
  );
  world.inputSent(1, FORWARD, 60.2 * TICK_MS);
  arrive(63, { entities: [person(1, [0.3, 0, 0])] });
  expect(positionAt(66)).toEqual([expect.closeTo(0.3), 0, 0]);
  expect(warn).toHaveBeenCalledOnce();
});

test('a car pushes a crate before any state has said so', async () => {
  const entities: Entity[] = [
    person(1, [-0.4, 0.6, 0], { seat: 0, parent: 2, place: 0 }),
    person(2, [0, 0.95, 0], { kind: 'car' }),
    person(3, [0, 0.5, -4], { kind: 'crate' }),
  ];
  const { viewAt } = await standing({ you: 2, entities, own: { ...AT_REST, velocity: [0, 0, -10] } });
  const path = Array.from({ length: 120 }, (_, frame) => viewAt(60 + frame / 4).entity(3)?.position[2] ?? NaN);
  expect(path[0]).toBe(-4);
  expect(path.at(-1)).toBeLessThan(-6.5);
  expect(largestStep(path), 'no jump').toBeLessThan(0.15);
});

test('a runner who dies falls back to the interpolated pose without a jump', async () => {
  const at = (tick: number): Vec3 => [0, 0, (60 - tick) / 10];
  const { world, arrive, positionAt } = await standing({ own: { ...AT_REST, velocity: [0, 0, -6] } });
  world.inputSent(1, FORWARD, 60 * TICK_MS);
  const path: number[] = [];
  for (let tick = 61; tick < 120; tick++) {
    const runner = person(1, at(Math.min(tick, 75)), { health: tick < 75 ? 100 : 0 });
    if (tick % 3 === 0) arrive(tick, { entities: [runner] });
    path.push(positionAt(tick)[2] ?? NaN);
  }
  expect(path.at(-1)).toBe(at(75)[2]);
  expect(largestStep(path)).toBeLessThan(0.13);
});

function largestStep(path: number[]): number {
  return Math.max(...path.slice(1).map((value, index) => Math.abs(value - (path[index] ?? NaN))));
}
