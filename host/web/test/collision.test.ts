import { expect, test } from 'vitest';
import { Box } from '../src/client/collision/box.js';
import { Capsule } from '../src/client/collision/capsule.js';
import { shapeOf } from '../src/client/collision/entity-shape.js';
import { firstHit, ShapeTree } from '../src/client/collision/shape-tree.js';
import type { Ray } from '../src/client/collision/shape.js';
import { Terrain } from '../src/client/collision/terrain.js';
import { Triangle } from '../src/client/collision/triangle.js';
import type { Kind } from '../src/client/kinds.js';
import {
  directionOf,
  lookAlong,
  normalize,
  perAxis,
  quatOf,
  rotate,
  type Rotation,
  type Vec3,
} from '../src/client/math.js';
import { box, CRATE, ground, near, person } from './fixtures.js';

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

test('a part blocks where it has turned to, about its pivot', () => {
  const terrain = new Terrain({
    ...ground(),
    parts: [{ name: 'door', nodes: [], colliders: [box([12, 1, -5], [2, 1, 0.1])] }],
  });
  const turn = { rotation: quatOf([Math.PI / 2, 0, 0]), pivot: [10, 0, -5] as Vec3 };
  terrain.placeParts([{ name: 'door', offset: [1, 0, 0], visible: true, solid: true, turn }]);
  expect(terrain.raycast(north([13, 1, 0]), 50)).toBeNull();
  const hit = terrain.raycast({ origin: [0, 1, -8], direction: [1, 0, 0] }, 50);
  expect(hit).toEqual({ part: 'door', distance: expect.closeTo(10.9) as number, normal: near([-1, 0, 0]) });
});

/** Casts at a prop of 2 m each way, whose middle is at z = -10. */
function castAt(fields: Partial<Kind & { is: 'prop' }>, ray: Ray, rotation: Rotation = [0, 0, 0]) {
  const kind: Kind = { is: 'prop', ...CRATE, size: [2, 2, 2], ...fields };
  const hit = shapeOf(person(1, [0, 0, -10], { rotation }), kind, 2)?.raycast(ray, 50);
  return hit && [hit.distance, ...hit.normal];
}

test('a ray meets a ball, and passes the corner of its box', () => {
  expect(castAt({ shape: 'ball' }, north([0.6, 0, 0]), [1, 2, 3])).toEqual(near([9.2, 0.6, 0, 0.8]));
  expect(castAt({ shape: 'ball' }, north([0.8, 0.8, 0]))).toBeNull();
  expect(castAt({ shape: 'ball' }, north([0, 0, -12])), 'behind the ray').toBeNull();
  expect(castAt({ shape: 'ball' }, north([0, 0, -10])), 'from within').toEqual(near([0, 0, 0, 1]));
});

test('a ray meets a cylinder on its side, and on its end once it has fallen over', () => {
  expect(castAt({ shape: 'cylinder' }, north([0.8, 0.8, 0]))).toEqual(near([9.4, 0.8, 0, 0.6]));
  expect(castAt({ shape: 'cylinder' }, north([0, 1.1, 0]))).toBeNull();
  expect(castAt({ shape: 'cylinder' }, { origin: [0.5, 4, -10], direction: [0, -1, 0] })).toEqual(near([3, 0, 1, 0]));
  expect(castAt({ shape: 'cylinder' }, north([0.6, 0.6, 0]), [0, Math.PI / 2, 0])).toEqual(near([9, 0, 0, 1]));
  expect(castAt({ shape: 'cylinder' }, north([0.8, 0.8, 0]), [0, Math.PI / 2, 0])).toBeNull();
});

test("a ray meets a hull's slope, and passes over it", () => {
  const wedge = [-1, 1].flatMap((x): Vec3[] => [
    [x, -1, -1],
    [x, -1, 1],
    [x, 1, -1],
  ]);
  const fields = { shape: 'hull' as const, hull: wedge };
  expect(castAt(fields, north([0.9, 0.5, 0]))).toEqual(near([10.5, 0, Math.SQRT1_2, Math.SQRT1_2]));
  expect(castAt(fields, { origin: [5, -0.5, -10], direction: [-1, 0, 0] })).toEqual(near([4, 1, 0, 0]));
  expect(castAt(fields, { origin: [5, 0.5, -10], direction: [-1, 0, 0] })).toBeNull();
});
