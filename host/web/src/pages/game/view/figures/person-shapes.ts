/**
 * The pieces of the built-in person, who is 1.8 m tall and faces -z. Limbs hang down from their joints.
 * Its paint is its shirt, its skin and its hair.
 */

import * as THREE from 'three';
import type { Vec3 } from '../../../../client/index.js';
import { blob, block, bothSides, glowing, main, rod, second, shapeNamed, third } from './shape.js';
import type { Finish, Piece, Shape } from './shape.js';

export const BUILD = { height: 1.8, hip: 0.8, thigh: 0.37, shoulder: 0.45, neck: 0.55, upperArm: 0.26, forearm: 0.28 };

const [GEAR, TROUSERS, INK, WHITE] = ['#2a2f3a', '#3b4866', '#181a22', '#f6f4ee'];
/** The middle of the head, above the neck. */
const HEAD_Y = 0.215;

export type Headwear = keyof typeof HEADWEAR;

const HEADWEAR = {
  short: () => [crown(third(), 0.5), blob([0.13, 0.06, 0.09], [0.04, 0.39, -0.13], third())],
  bun: () => [crown(third(), 0.5), blob([0.1, 0.1, 0.1], [0, 0.41, 0.17], third())],
  bob: () => [crown(third(), 0.4), blob([0.255, 0.2, 0.19], [0, 0.17, 0.075], third(), 10)],
  curls: () => [
    crown(third(), 0.5),
    ...[0, 1, 2, 3, 4, 5].map((i) =>
      blob([0.11, 0.1, 0.11], [0.14 * Math.sin(i * 1.05), 0.37, 0.02 + 0.14 * Math.cos(i * 1.05)], third(), 6),
    ),
  ],
  cap: () => [
    crown(third(), 0.75, 0.232),
    crown(main(0.8), 0.22, 0.25, 0.43),
    blob([0.17, 0.022, 0.15], [0, 0.325, -0.22], main(0.55)),
  ],
  mask: () => [crown(main(0.7), 0.3, 0.245, 0.36)],
} satisfies Record<string, () => Piece[]>;

export const headShape = (headwear: Headwear): Shape =>
  shapeNamed(`head ${headwear}`, () => [...(headwear === 'mask' ? maskedFace() : face()), ...HEADWEAR[headwear]()]);

export const torsoShape = (armed: boolean): Shape =>
  shapeNamed(`torso ${armed}`, () => [
    block([0.44, 0.46, 0.29], [0, 0.3, 0], main(), 0.11),
    block([0.39, 0.22, 0.26], [0, 0.01, 0], TROUSERS, 0.08),
    block([0.07, 0.05, 0.02], [0, 0.07, -0.13], '#e2b84d'),
    rod([0, 0.5, 0], [0, 0.55, 0], [0.13, 0.1], WHITE),
    ...(armed ? kit() : [block([0.09, 0.08, 0.02], [-0.08, 0.36, -0.142], main(0.6))]),
  ]);

export const upperArmShape = (): Shape =>
  shapeNamed('upper arm', () => [
    blob([0.085, 0.085, 0.085], [0, 0, 0], main(), 6),
    rod([0, 0, 0], [0, -BUILD.upperArm, 0], [0.08, 0.068], main(), 7),
  ]);

export const forearmShape = (): Shape =>
  shapeNamed('forearm', () => [
    blob([0.066, 0.066, 0.066], [0, 0, 0], main(), 6),
    rod([0, 0, 0], [0, -0.22, 0], [0.056, 0.046], second(), 6),
    blob([0.068, 0.08, 0.068], [0, -BUILD.forearm, 0], second(), 7),
    blob([0.028, 0.042, 0.028], [0, -0.26, -0.066], second(), 4),
  ]);

export const thighShape = (): Shape =>
  shapeNamed('thigh', () => [
    rod([0, 0.02, 0], [0, -BUILD.thigh, 0], [0.1, 0.085], TROUSERS, 7),
    blob([0.085, 0.085, 0.085], [0, -BUILD.thigh, 0], TROUSERS, 6),
  ]);

export const shinShape = (): Shape =>
  shapeNamed('shin', () => [
    rod([0, 0, 0], [0, -0.32, 0], [0.082, 0.07], TROUSERS, 7),
    blob([0.088, 0.075, 0.155], [0, -0.35, -0.05], main(0.55)),
    block([0.17, 0.045, 0.3], [0, -0.407, -0.05], WHITE),
  ]);

/** The top of a ball round the head, tipped back so that it leaves the face free and covers the nape. */
function crown(finish: Finish, tipped: number, radius = 0.24, share = 0.52): Piece {
  const geometry = new THREE.SphereGeometry(radius, 12, 5, 0, 2 * Math.PI, 0, Math.PI * share);
  return [geometry.rotateX(tipped).translate(0, HEAD_Y + 0.01, 0), finish];
}

function face(): Piece[] {
  const smile = new THREE.TorusGeometry(0.05, 0.011, 3, 5, 2).rotateZ(-Math.PI / 2 - 1).translate(0, 0.165, -0.19);
  return [
    blob([0.22, 0.215, 0.21], [0, HEAD_Y, 0], second(), 12),
    blob([0.03, 0.026, 0.03], [0, 0.18, -0.205], second(0.8), 5),
    [smile, '#7a2f2a'],
    ...bothSides((side) => [
      blob([0.044, 0.052, 0.02], [side * 0.082, 0.235, -0.185], WHITE, 6),
      blob([0.026, 0.034, 0.014], [side * 0.079, 0.232, -0.2], INK, 6),
      slanted([0.07, 0.016, 0.02], [side * 0.083, 0.302, -0.178], -side * 0.15, third(0.6)),
      blob([0.03, 0.05, 0.04], [side * 0.217, 0.2, 0], second(0.9), 5),
    ]),
  ];
}

function maskedFace(): Piece[] {
  return [
    blob([0.22, 0.215, 0.21], [0, HEAD_Y, 0], GEAR, 12),
    blob([0.17, 0.065, 0.09], [0, 0.23, -0.128], INK),
    ...bothSides((side) => [slanted([0.08, 0.032, 0.03], [side * 0.072, 0.232, -0.2], side * 0.3, glowing('#ff5a45'))]),
  ];
}

/** A vest and a backpack. */
function kit(): Piece[] {
  return [
    block([0.32, 0.26, 0.06], [0, 0.29, -0.135], main(0.35), 0.025),
    block([0.3, 0.32, 0.15], [0, 0.31, 0.19], main(0.45), 0.055),
    block([0.18, 0.035, 0.02], [0, 0.36, 0.262], WHITE),
    ...bothSides((side) => [block([0.05, 0.03, 0.29], [side * 0.13, 0.515, 0], GEAR)]),
  ];
}

function slanted(size: Vec3, at: Vec3, roll: number, finish: Finish): Piece {
  return [new THREE.BoxGeometry(...size).rotateZ(roll).translate(...at), finish];
}
