/** The client's world with the real `movement.wasm`, on states that are made up. */

import { afterEach, expect, test, vi } from 'vitest';
import type { Entity, MapGeometry, Motion, Scene, State, Vec3 } from '../src/client/index.js';
import { NEUTRAL, type Controls } from '../src/client/input.js';
import { add, distance, quatOf, rotate } from '../src/client/math.js';
import { Predictor } from '../src/client/prediction/predictor.js';
import { Simulator, type MovementExports } from '../src/client/prediction/simulator.js';
import { instantiateMovement } from '../src/client/prediction/wasm-loader.js';
import { World } from '../src/client/world.js';
import { Footing } from '../src/pages/game/view/footing.js';
import { box, ground, HASTE, HOP, near, person, SCENE, state, WELCOME } from './fixtures.js';

const TICK_MS = 1000 / 60;
const FORWARD: Controls = { ...NEUTRAL, move: [0, 1] };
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

test('a paused room shows its latest state, whatever is pressed and however long it lasts', async () => {
  const { world, viewAt } = await standing();
  world.inputSent(1, FORWARD, 60.2 * TICK_MS);
  viewAt(70);
  world.pause();
  expect(viewAt(71)).toMatchObject({ tick: 60, you: { position: [0, 0, 0] } });
  // A step, and then a teleport within the same tick.
  for (const x of [0.1, 2]) {
    world.add(state(61, { you: 1, entities: [person(1, [x, 0, 0], { seat: 0 })] }), 600 * TICK_MS);
    expect(viewAt(900)).toMatchObject({ tick: 61, you: { position: [x, 0, 0], velocity: [0, 0, 0] } });
  }
});

test('after a pause, play goes on from where it stood, with the keys that are down', async () => {
  const { world, arrive, viewAt } = await standing();
  world.inputSent(1, NEUTRAL, 60.5 * TICK_MS);
  arrive(63, { ack: 1, ackTick: 61 });
  world.pause();
  world.inputSent(2, FORWARD, 300 * TICK_MS);
  world.resume();
  expect(viewAt(665).tick).toBe(63);

  const entities = [person(1, [0, 0, 0], { seat: 0 })];
  world.add(state(66, { you: 1, entities, ack: 2, ackTick: 64 }), 666 * TICK_MS);
  expect([666, 668].map((now) => viewAt(now).tick)).toEqual(near([63, 65]));
  // Half a second's walk, as at the start of any game.
  expect(viewAt(696).you?.position[2]).toBeCloseTo(-2.6, 1);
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
    const input: Controls = { ...FORWARD, look: [Math.floor(frame / 4) / 5, 0], jump: frame === 9 };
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

test('a sprint and a crouch show before the server has answered', async () => {
  const { world, viewAt } = await standing({ entities: [person(1, [0, 0, 0], { kind: 'soldier', seat: 0 })] });
  viewAt(60.1);
  world.inputSent(1, { ...FORWARD, sprint: true }, 60.2 * TICK_MS);
  expect(viewAt(80.1).you).toMatchObject({ velocity: near([0, 0, -9], 2), crouching: false });
  world.inputSent(2, { ...FORWARD, crouch: true }, 80.2 * TICK_MS);
  expect(viewAt(80.3).you?.crouching).toBe(true);
  expect(viewAt(100).you?.velocity).toEqual(near([0, 0, -3], 2));
});

test('a ray at head height passes over a person who crouches', async () => {
  const others = [person(2, [0, 0, -5], { crouching: true }), person(3, [0, 0, -9])];
  const view = (await standing({ entities: others })).viewAt(61);
  const met = (y: number) => view.raycast({ origin: [0, y, 0], direction: [0, 0, -1] }, 20)?.entity?.id;
  expect([met(1.15), met(1.25)]).toEqual([2, 3]);
});

test('an ability shows in the frame that reads it, and lasts while it is held', async () => {
  const { world, viewAt } = await standing();
  world.inputSent(1, FORWARD, 60.2 * TICK_MS);
  expect(viewAt(75.1).you?.velocity[2]).toBeCloseTo(-6);
  world.inputSent(2, { ...FORWARD, abilities: HASTE }, 75.2 * TICK_MS);
  expect(viewAt(75.3).you?.velocity[2]).toBeLessThan(-6.3);
  expect(viewAt(95).you?.velocity[2]).toBeCloseTo(-12);
});

/** The abilities of the five ticks after a state that has acknowledged `ack` of the `sent`. */
async function abilitiesPlayed(sent: number[], ack: number, abilitiesDown: number): Promise<number[]> {
  const wasm = await instantiateMovement();
  const step = vi.fn<MovementExports['step']>();
  const { world, arrive } = await standing({}, { wasm: { ...wasm, step } });
  sent.forEach((abilities, index) => world.inputSent(index + 1, { ...NEUTRAL, abilities }, 62.5 * TICK_MS));
  const own = { ...AT_REST, abilitiesDown };
  arrive(63, { ack, ackTick: 63, own });
  step.mockClear();
  arrive(66, { ack, ackTick: 63, own });
  world.view(NEUTRAL, 70.5 * TICK_MS);
  return step.mock.calls.slice(-5).map((call) => call[4] >> 16);
}

test('changes of the abilities within one tick are played one in each, as the server takes them', async () => {
  expect(await abilitiesPlayed([HOP, HOP, 0, HASTE, 0], 0, 0)).toEqual([HOP, 0, HASTE, 0, 0]);
  expect(await abilitiesPlayed([HOP, 0, HOP], 2, HOP), 'the release was still waiting').toEqual([
    0,
    HOP,
    HOP,
    HOP,
    HOP,
  ]);
});

test('a jump pad throws the player before the server has said so', async () => {
  const entities = [person(1, [0, 0, 0], { seat: 0 }), person(2, [0, 0.1, -2], { kind: 'pad' })];
  const { world, positionAt } = await standing({ entities });
  world.inputSent(1, FORWARD, 60.2 * TICK_MS);
  expect(positionAt(100)[1]).toBeGreaterThan(2);
});

/** A radian a second to the left, about the origin, from step 0. */
const SPIN: Motion = {
  startStep: 0,
  headStartSteps: 0,
  from: { steps: 0, offset: [0, 0, 0], rotation: [0, 0, 0, 1] },
  keyframes: [],
  looped: false,
  eased: false,
  spin: [0, 1, 0],
  pivot: [0, 0, 0],
  rest: [
    [0, 0, 0],
    [0, 0, 0, 1],
  ],
};

test('a rider goes round with a spinning part, which rays meet where it is shown', async () => {
  const parts = [{ name: 'arm', nodes: [], colliders: [box([0, 0.5, 0], [6, 0.5, 1])] }];
  const entities = [person(1, [4, 1, 0], { seat: 0 })];
  const { world, arrive, viewAt } = await standing({ entities }, { geometry: { ...ground(), parts } });
  world.changeMotions([{ mover: { part: 'arm' }, motion: { ...SPIN, startStep: 50 } }]);
  arrive(63, { step: 50 });
  for (let tick = 64.5; tick < 105; tick += 1.3) {
    const { you, parts } = viewAt(tick);
    const rotation = quatOf([(tick - 63) / 60, 0, 0]);
    expect(parts[0]?.turn?.rotation, `the arm in ${tick}`).toEqual(near(rotation, 2));
    expect(distance(you?.position ?? [0, 0, 0], rotate(rotation, [4, 1, 0])), `the rider in ${tick}`).toBeLessThan(0.1);
  }
  const cast = (origin: Vec3) => viewAt(105).raycastMap({ origin, direction: [0, -1, 0] }, 9)?.part;
  expect([cast([5, 3, 0]), cast(rotate(quatOf([0.7, 0, 0]), [5, 3, 0]))]).toEqual([null, 'arm']);
});

test('a prop with a motion is shown ahead, however far away it is', async () => {
  const entities = [person(1, [0, 0, 0], { seat: 0 }), person(2, [0, 5, -90], { kind: 'pad' })];
  const { world, arrive, viewAt } = await standing({ entities });
  world.changeMotions([
    {
      mover: { prop: 2 },
      motion: {
        ...SPIN,
        startStep: 50,
        pivot: [0, 5, -90],
        rest: [
          [0, 5, -90],
          [0, 0, 0, 1],
        ],
      },
    },
  ]);
  arrive(63, { step: 50 });
  expect(viewAt(93).entity(2)).toMatchObject({ position: near([0, 5, -90]), rotation: near([0.5, 0, 0], 2) });
});

test('the wasm is told the motions when they change, after a new map, and on a new connection', async () => {
  const observe = vi.spyOn(Simulator.prototype, 'observe');
  const { world, arrive } = await standing();
  let tick = 60;
  const told = () => {
    arrive((tick += 3));
    return observe.mock.lastCall?.[2];
  };
  const [part, prop] = [
    { mover: { part: '7' }, motion: SPIN },
    { mover: { prop: 7 }, motion: SPIN },
  ];
  world.changeMotions([part, prop]);
  expect([told(), told()]).toEqual([[part, prop], undefined]);
  world.changeMotions([{ ...part, motion: null }]);
  expect(told()).toEqual([prop]);
  world.setMap(SCENE, ground());
  expect(told()).toEqual([prop]);
  world.restart(WELCOME);
  expect(told()).toEqual([]);
});

test('a prop on a predicted car turns with it as a whole', async () => {
  const entities = [
    person(1, [-0.4, 0.6, 0], { seat: 0, parent: 2, place: 0 }),
    person(2, [0, 9, 0], { kind: 'car' }),
    person(3, [0, 10, 2], { kind: 'crate', parent: 2, rotation: [Math.PI / 2, 0, 0] }),
  ];
  const { arrive, viewAt } = await standing({ you: 2, entities, own: { ...AT_REST, grounded: false } });
  const tipped = entities.with(1, person(2, [0, 9, 0], { kind: 'car', rotation: [0, 0.2, 0] }));
  const carried = rotate(quatOf([0, 0.2, 0]), [0, 1, 2]);
  const crate = person(3, add([0, 9, 0], carried), { kind: 'crate', parent: 2, rotation: [Math.PI / 2, 0, 0.2] });
  arrive(63, { entities: tipped.with(2, crate) });
  const view = viewAt(75);
  const [car, load] = [view.you ?? crate, view.entity(3) ?? crate];
  expect(car.rotation[1]).toBeGreaterThan(0.5);
  expect(load.position).toEqual(near(add(car.position, rotate(quatOf(car.rotation), [0, 1, 2]))));
  expect(rotate(quatOf(load.rotation), [1, 0, 0])).toEqual(near(rotate(quatOf(car.rotation), [0, 0, -1])));
});

test('what the player carries goes round with its yaw, and not up with its look', async () => {
  const crate = person(2, [0, 1, -1], { kind: 'crate', parent: 1 });
  const { world } = await standing({ entities: [person(1, [0, 0, 0], { seat: 0 }), crate] });
  const shown = world.view({ ...NEUTRAL, look: [Math.PI / 2, 1] }, 61 * TICK_MS).entity(2);
  expect(shown).toMatchObject({ position: near([-1, 1, 0], 2), rotation: near([Math.PI / 2, 0, 0]) });
});

function largestStep(path: number[]): number {
  return Math.max(...path.slice(1).map((value, index) => Math.abs(value - (path[index] ?? NaN))));
}
