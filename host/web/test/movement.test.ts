/** `movement.wasm` itself, through the simulator. The details of movement are tested with the server's world. */

import { readFile } from 'node:fs/promises';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import type { Collider, Vec3 } from '../src/client/index.js';
import { NEUTRAL, type Controls } from '../src/client/input.js';
import { flat, length, quatOf } from '../src/client/math.js';
import type { Pose } from '../src/client/pose.js';
import { Simulator } from '../src/client/prediction/simulator.js';
import { instantiateMovement } from '../src/client/prediction/wasm-loader.js';
import { box, CAR, ground, person, PERSON, SCENE, state } from './fixtures.js';

const RIDING_Y = CAR.size[1] / 2 + SCENE.movement.rideHeight;
const WALL = box([0, 2, -11], [50, 2, 1]);

/** Rises towards -z from the ground at z = -3. */
function ramp(angle: number): Collider {
  const center: Vec3 = [0, -Math.cos(angle), -3 - Math.sin(angle)];
  return { shape: 'box', center, halfSize: [9, 1, 60], rotation: quatOf([0, angle, 0]) };
}

test('the wasm is under 800 kB compressed', async () => {
  const wasm = await readFile(new URL('../src/client/prediction/movement.wasm', import.meta.url));
  expect(gzipSync(wasm).length).toBeLessThan(800_000);
});

describe.each([1, 2])('in simulation %i', (simulation) => {
  /** Starts at the origin, facing -z, and holds each input for its seconds. */
  async function after(kind: 'player' | 'car', colliders: Collider[], ...script: [number, Partial<Controls>][]) {
    const simulator = new Simulator(await instantiateMovement());
    const you = person(1, [0, kind === 'car' ? RIDING_Y : 0, 0], { kind });
    const entities = kind === 'car' ? [you, person(2, you.position, { seat: 0, parent: 1, place: 0 })] : [you];
    expect(simulator.load(simulation, SCENE.kinds, ground(...colliders))).toBe(true);
    expect(simulator.observe(state(60, { you: 1, entities }), [])).toBe(true);
    for (const [seconds, input] of script) {
      for (let tick = 0; tick < seconds * 60; tick++) simulator.step({ ...NEUTRAL, ...input });
    }
    return simulator.poses().get(1) as Pose;
  }

  test('a diagonal is no faster than straight ahead', async () => {
    expect(length((await after('player', [], [1, { move: [1, 1] }])).velocity)).toBeCloseTo(PERSON.speed);
  });

  test('a person slides along a wall', async () => {
    const [x, , z] = (await after('player', [WALL], [4, { move: [0.5, 1] }])).position;
    expect(z).toBeCloseTo(-10 + PERSON.size[0] / 2);
    expect(x).toBeGreaterThan(9);
  });

  test('a person steps up a kerb, and must jump onto a table', async () => {
    const heightOn = async (height: number, ...script: [number, Partial<Controls>][]) =>
      (await after('player', [box([0, 0, -22], [9, height, 20])], ...script)).position[1];
    expect(await heightOn(0.4, [1, { move: [0, 1] }])).toBeCloseTo(0.4);
    expect(await heightOn(1, [1, { move: [0, 1] }])).toBeCloseTo(0);
    expect(await heightOn(1, [0.1, { jump: true, move: [0, 1] }], [1.5, { move: [0, 1] }])).toBeCloseTo(1);
  });

  test('a person climbs a gentle slope but not a steep one', async () => {
    expect((await after('player', [ramp(0.4)], [2, { move: [0, 1] }])).position[1]).toBeGreaterThan(3);
    expect((await after('player', [ramp(1.1)], [2, { move: [0, 1] }])).position[1]).toBeLessThan(0.3);
  });

  test('a car nears its top speed, and its brakes stop it', async () => {
    const { velocity, position } = await after('car', [], [12, { move: [0, 1] }]);
    expect(-velocity[2]).toBeCloseTo(CAR.topSpeed, 0);
    expect(Math.abs(position[1] - RIDING_Y)).toBeLessThan(0.01);
    const stopped = await after('car', [], [12, { move: [0, 1] }], [2.2, { brake: true }]);
    expect(length(stopped.velocity)).toBeLessThan(0.01);
  });

  test('a car turns the way it is steered, within its grip', async () => {
    const turning = (seconds: number) => after('car', [], [5, { move: [0, 1] }], [seconds, { move: [1, 1] }]);
    const [before, { rotation, velocity }] = [await turning(1), await turning(1.25)];
    const sideways = ((before.rotation[0] - rotation[0]) / 0.25) * length(velocity);
    expect(sideways).toBeGreaterThan(CAR.grip * 0.7);
    expect(sideways).toBeLessThan(CAR.grip * 1.2);
  });

  test('a car stops at a wall, and drives up a ramp', async () => {
    expect((await after('car', [WALL], [4, { move: [0, 1] }])).position[2]).toBeCloseTo(-10 + CAR.size[2] / 2);
    const { position, rotation } = await after('car', [ramp(0.2)], [3, { move: [0, 1] }]);
    expect(rotation[1]).toBeCloseTo(0.2, 1);
    expect(position[1] - RIDING_Y).toBeCloseTo((length(flat(position)) - 3) * Math.tan(0.2), 1);
  });
});
