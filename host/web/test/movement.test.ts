import { expect, test } from 'vitest';
import { Terrain } from '../src/client/collision/terrain.js';
import type { Collider, Vec3 } from '../src/client/index.js';
import { NEUTRAL, type Input } from '../src/client/input.js';
import { kindsByName } from '../src/client/kinds.js';
import { flat, length, quatOf } from '../src/client/math.js';
import type { Body } from '../src/client/prediction/body.js';
import { driving } from '../src/client/prediction/drive.js';
import { Surroundings } from '../src/client/prediction/surroundings.js';
import { walking } from '../src/client/prediction/walk.js';
import { box, CAR, ground, person, PERSON, SCENE } from './fixtures.js';

const RIDING_Y = CAR.size[1] / 2 + SCENE.movement.rideHeight;
const WALL = box([0, 2, -11], [50, 2, 1]);

/** Starts at the origin, facing -z, and holds each input for its seconds. */
function after(kind: 'player' | 'car', colliders: Collider[], ...script: [number, Partial<Input>][]): Body {
  const position: Vec3 = [0, kind === 'car' ? RIDING_Y : 0, 0];
  const step = kind === 'car' ? driving(CAR, SCENE.movement) : walking(PERSON, SCENE.movement);
  const you = person(1, position, { kind });
  const around = new Surroundings(new Terrain(ground(...colliders)), [you], you, kindsByName(SCENE.kinds));
  let body: Body = { position, rotation: [0, 0, 0], velocity: [0, 0, 0], yawRate: 0, steer: 0, grounded: true };
  for (const [seconds, input] of script) {
    for (let tick = 0; tick < seconds * 60; tick++) body = step(body, { ...NEUTRAL, ...input }, around);
  }
  return body;
}

/** Rises towards -z from the ground at z = -3. */
function ramp(angle: number): Collider {
  const center: Vec3 = [0, -Math.cos(angle), -3 - Math.sin(angle)];
  return { shape: 'box', center, halfSize: [9, 1, 60], rotation: quatOf([0, angle, 0]) };
}

test('a diagonal is no faster than straight ahead', () => {
  expect(length(after('player', [], [1, { move: [1, 1] }]).velocity)).toBeCloseTo(PERSON.speed);
});

test('a person slides along a wall', () => {
  const [x, , z] = after('player', [WALL], [4, { move: [0.5, 1] }]).position;
  expect(z).toBeCloseTo(-10 + PERSON.size[0] / 2);
  expect(x).toBeGreaterThan(9);
});

test('a person steps up a kerb, and must jump onto a table', () => {
  const platform = (height: number) => [box([0, 0, -22], [9, height, 20])];
  expect(after('player', platform(0.4), [1, { move: [0, 1] }]).position[1]).toBeCloseTo(0.4);
  expect(after('player', platform(1), [1, { move: [0, 1] }]).position[1]).toBeCloseTo(0);
  const jumped = after('player', platform(1), [0.1, { jump: true, move: [0, 1] }], [1.5, { move: [0, 1] }]);
  expect([jumped.position[1], jumped.grounded]).toEqual([expect.closeTo(1), true]);
});

test('a person climbs a gentle slope but not a steep one', () => {
  expect(after('player', [ramp(0.4)], [2, { move: [0, 1] }]).position[1]).toBeGreaterThan(3);
  expect(after('player', [ramp(1.1)], [2, { move: [0, 1] }]).position[1]).toBeLessThan(0.3);
});

test('a car nears its top speed, and its brakes stop it', () => {
  const { velocity, position } = after('car', [], [12, { move: [0, 1] }]);
  expect(-velocity[2]).toBeCloseTo(CAR.topSpeed, 0);
  expect(position[1]).toBeCloseTo(RIDING_Y);
  expect(length(after('car', [], [12, { move: [0, 1] }], [2.2, { brake: true }]).velocity)).toBeLessThan(0.01);
});

test('a car turns the way it is steered, within its grip', () => {
  const { yawRate, velocity } = after('car', [], [5, { move: [0, 1] }], [1, { move: [1, 1] }]);
  const sideways = -yawRate * length(velocity);
  expect(sideways).toBeGreaterThan(CAR.grip * 0.7);
  expect(sideways).toBeLessThan(CAR.grip * 1.2);
});

test('a car stops at a wall, and drives up a ramp', () => {
  expect(after('car', [WALL], [4, { move: [0, 1] }]).position[2]).toBeCloseTo(-10 + CAR.size[2] / 2);
  const { position, rotation } = after('car', [ramp(0.2)], [3, { move: [0, 1] }]);
  expect(rotation[1]).toBeCloseTo(0.2, 1);
  expect(position[1] - RIDING_Y).toBeCloseTo((length(flat(position)) - 3) * Math.tan(0.2), 1);
});
