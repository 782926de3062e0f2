/** The pieces of the built-in car, which faces -z. Its paint is its body, its stripes and its tail lights. */

import * as THREE from 'three';
import { toCreasedNormals } from 'three/addons/utils/BufferGeometryUtils.js';
import type { Vec3 } from '../../../../client/index.js';
import { TAU } from '../../../../client/math.js';
import { blob, block, bothSides, glowing, main, rod, second, shapeNamed, third } from './shape.js';
import type { Piece, Shape } from './shape.js';

const [TRIM, CHROME] = ['#1b1e25', '#d3d9e4'];

export interface Chassis {
  size: Vec3;
  wheelRadius: number;
  wheelbase: number;
  axleY: number;
}

/** From nose (-0.5) to tail, and from underside (-0.5) to roof, in shares of the car's box. */
type Outline = [z: number, y: number][];
const WAIST = 0.06;
// prettier-ignore
const BODY: Outline = [[-0.49, -0.55], [-0.5, -0.3], [-0.49, -0.14], [-0.43, -0.05], [-0.2, WAIST], [0.4, WAIST], [0.485, 0.02], [0.5, -0.2], [0.49, -0.55]];
// prettier-ignore
const CABIN: Outline = [[-0.21, WAIST], [-0.07, 0.47], [0.22, 0.47], [0.39, WAIST]];

export const bodyShape = (chassis: Chassis): Shape =>
  shapeNamed(`car ${chassis.size.join()}`, () => [...bodywork(chassis), ...arches(chassis), ...fittings(chassis)]);

export const glassShape = ({ size }: Chassis): Shape =>
  shapeNamed(`glass ${size.join()}`, () => [[extrude(CABIN, size, 0.8, 0), '#27496b']], true);

/** Of radius 1, and as wide as suits that. */
export const wheelShape = (): Shape =>
  shapeNamed('wheel', () => [
    rod([-0.36, 0, 0], [0.36, 0, 0], [1, 1], '#1d1f26', 16),
    rod([-0.39, 0, 0], [0.39, 0, 0], [0.68, 0.68], CHROME, 12),
    rod([-0.4, 0, 0], [0.4, 0, 0], [0.57, 0.57], '#343945', 12),
    rod([-0.45, 0, 0], [0.45, 0, 0], [0.17, 0.17], main(), 6),
    ...[0, 1, 2, 3, 4].map((spoke): Piece => {
      return [new THREE.BoxGeometry(0.84, 0.6, 0.17).translate(0, 0.3, 0).rotateX((spoke * TAU) / 5), CHROME];
    }),
  ]);

function bodywork({ size }: Chassis): Piece[] {
  const [w, h, l] = size;
  const pillar = (side: number, lowZ: number, highZ: number) =>
    rod([side * w * 0.4, h * WAIST, l * lowZ], [side * w * 0.395, h * 0.47, l * highZ], [0.05, 0.04], main(), 5);
  const stripe = (x: number, from: [number, number], to: [number, number]): Piece => {
    const [rise, run] = [(to[1] - from[1]) * h, (to[0] - from[0]) * l];
    const geometry = new THREE.BoxGeometry(w * 0.08, 0.016, Math.hypot(rise, run)).rotateX(-Math.atan2(rise, run));
    return [geometry.translate(x, ((from[1] + to[1]) * h) / 2, ((from[0] + to[0]) * l) / 2), second()];
  };
  return [
    [extrude(BODY, size, 0.96, Math.min(w, h) * 0.07), main()],
    block([w * 0.85, 0.08, l * 0.32], [0, h * 0.48, l * 0.075], main(), 0.035),
    block([w * 0.74, 0.02, l * 0.54], [0, h * WAIST, l * 0.09], TRIM),
    block([w * 0.92, 0.04, l * 0.06], [0, h * 0.19, l * 0.465], main(0.4), 0.018),
    ...bothSides((side) => [
      pillar(side, -0.21, -0.07),
      pillar(side, 0.1, 0.1),
      pillar(side, 0.39, 0.22),
      stripe(side * w * 0.065, [-0.43, -0.05], [-0.2, WAIST]),
      stripe(side * w * 0.065, [-0.075, 0.48 + 0.036 / h], [0.225, 0.48 + 0.036 / h]),
      block([0.05, h * 0.16, 0.1], [side * w * 0.3, h * 0.11, l * 0.46], TRIM),
      block([0.17, 0.1, 0.08], [side * w * 0.5, h * 0.12, -l * 0.16], main(), 0.03),
      block([0.02, 0.03, 0.16], [side * w * 0.483, -h * 0.08, l * 0.06], CHROME),
    ]),
  ];
}

/** A dark well and a flared wing round each wheel. */
function arches({ size: [w], wheelRadius, wheelbase, axleY }: Chassis): Piece[] {
  return bothSides((side) =>
    bothSides((end) => {
      const at: Vec3 = [side * w * 0.483, axleY, (end * wheelbase) / 2];
      const well = new THREE.CircleGeometry(wheelRadius * 1.15, 8, 0, Math.PI).rotateY((side * Math.PI) / 2);
      const wing = new THREE.TorusGeometry(wheelRadius * 1.18, 0.055, 4, 8, Math.PI).rotateY(Math.PI / 2);
      return [
        [well.translate(...at), TRIM],
        [wing.translate(...at), main(0.8)],
      ];
    }),
  );
}

function fittings({ size: [w, h, l] }: Chassis): Piece[] {
  return [
    block([w * 0.97, h * 0.15, l * 1.02], [0, -h * 0.49, 0], TRIM, 0.05),
    block([w * 0.38, h * 0.12, 0.05], [0, -h * 0.28, -l / 2], TRIM),
    block([w * 0.24, h * 0.11, 0.05], [0, -h * 0.32, l * 0.495], '#f4f4f4'),
    ...bothSides((side) => [
      blob([w * 0.09, h * 0.075, 0.06], [side * w * 0.33, -h * 0.24, -l * 0.495], glowing('#fff6d0')),
      block([w * 0.26, h * 0.1, 0.08], [side * w * 0.29, -h * 0.14, l * 0.493], third(1, 1), 0.025),
      rod([side * w * 0.28, -h * 0.5, l * 0.48], [side * w * 0.28, -h * 0.5, l * 0.525], [0.05, 0.05], CHROME, 6),
    ]),
  ];
}

function extrude(outline: Outline, [width, height, length]: Vec3, widthShare: number, bevel: number) {
  const shape = new THREE.Shape(outline.map(([z, y]) => new THREE.Vector2(z * length, y * height)));
  const depth = width * widthShare - 2 * bevel;
  const edges = {
    bevelEnabled: bevel > 0,
    bevelSegments: 2,
    bevelSize: bevel,
    bevelThickness: bevel,
    bevelOffset: -bevel,
  };
  const geometry = new THREE.ExtrudeGeometry(shape, { depth, ...edges });
  return toCreasedNormals(geometry.translate(0, 0, -depth / 2).rotateY(-Math.PI / 2), 0.3);
}
