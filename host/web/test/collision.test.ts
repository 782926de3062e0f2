import { expect, test } from 'vitest';
import { Box } from '../src/client/collision/box.js';
import { Capsule } from '../src/client/collision/capsule.js';
import { firstHit, ShapeTree } from '../src/client/collision/shape-tree.js';
import type { Ray } from '../src/client/collision/shape.js';
import { Terrain } from '../src/client/collision/terrain.js';
import { Triangle } from '../src/client/collision/triangle.js';
import { directionOf, lookAlong, normalize, perAxis, quatOf, rotate, type Vec3 } from '../src/client/math.js';
import { box, ground } from './fixtures.js';

const near = (vector: number[]) => vector.map((value): unknown => expect.closeTo(value, 5));
const north = (origin: Vec3): Ray => ({ origin, direction: [0, 0, -1] });

test('a look, its direction and its rotation agree', () => {
  expect(directionOf([Math.PI / 2, 0])).toEqual(near([-1, 0, 0]));
  expect(lookAlong(directionOf([2, -0.5]))).toEqual(near([2, -0.5]));
  expect(rotate(quatOf([2, -0.5, 1]), [0, 0, -1])).toEqual(near(directionOf([2, -0.5])));
});

test('a ray meets a turned box on its slanted face', () => {
  const diamond = new Box({ center: [0, 0, -10], halfSize: [1, 1, 1], rotation: quatOf([Math.PI / 4, 0, 0]) });
  const hit = diamond.raycast(north([0.5, 0, 0]), 20);
  expect(hit?.distance).toBeCloseTo(10.5 - Math.SQRT2);
  expect(hit?.normal).toEqual(near([Math.SQRT1_2, 0, Math.SQRT1_2]));
  expect(diamond.raycast(north([0.5, 0, 0]), 9)).toBeNull();
});

test('a ray meets a capsule on its side and its crown, and passes its shoulder', () => {
  const capsule = new Capsule([0, 0, -5], 2, 0.5);
  expect(capsule.raycast(north([0, 1, 0]), 9)?.distance).toBeCloseTo(4.5);
  expect(capsule.raycast({ origin: [0, 6, -5], direction: [0, -1, 0] }, 9)?.distance).toBeCloseTo(4);
  expect(capsule.raycast(north([0.45, 1.95, 0]), 9)).toBeNull();
});

test('a ray meets a triangle on either side, and passes beside it', () => {
  const wall = new Triangle([-5, 0, 0], [5, 0, 0], [0, 9, 0]);
  for (const side of [-1, 1]) {
    const hit = wall.raycast({ origin: [0, 1, side * 2], direction: [0, 0, -side] }, 9);
    expect(hit).toEqual({ distance: 2, normal: near([0, 0, side]) });
  }
  expect(wall.raycast(north([6, 1, 2]), 9)).toBeNull();
});

test('the tree finds what a search of every shape finds', () => {
  let seed = 1;
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647 - 0.5;
  const spread = (size: number) => perAxis(() => random() * size);
  const boxes = Array.from(
    { length: 300 },
    () => new Box({ center: spread(60), halfSize: [1, 2, 3], rotation: quatOf(spread(6)) }),
  );
  const tree = new ShapeTree([...boxes]);
  const rays = Array.from({ length: 200 }, () => ({ origin: spread(60), direction: normalize(spread(1)) }));
  const expected = rays.map((ray) => firstHit(boxes, ray, 30)?.distance);
  expect(expected.filter(Boolean).length).toBeGreaterThan(50);
  expect(rays.map((ray) => tree.raycast(ray, 30)?.distance)).toEqual(expected);
});

test('a part blocks where the mission has put it, and not at all when it is unblocked', () => {
  const terrain = new Terrain({
    ...ground(),
    parts: [{ name: 'gate', nodes: [], colliders: [box([0, 1, -5], [2, 1, 1])] }],
  });
  const reach = () => terrain.raycast(north([0, 1, 0]), 50)?.distance;
  expect(reach()).toBe(4);
  terrain.placeParts([{ name: 'gate', offset: [0, 0, -3], visible: true, solid: true }]);
  expect(reach()).toBe(7);
  terrain.placeParts([{ name: 'gate', offset: [0, 0, 0], visible: true, solid: false }]);
  expect(reach()).toBeUndefined();
});
