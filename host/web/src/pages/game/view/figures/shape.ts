/** Shapes are built once from coloured pieces, and shared by every figure that has them. */

import * as THREE from 'three';
import { RoundedBoxGeometry } from 'three/addons/geometries/RoundedBoxGeometry.js';
import { mergeGeometries, mergeVertices } from 'three/addons/utils/BufferGeometryUtils.js';
import type { Vec3 } from '../../../../client/index.js';

/** Has the attributes `color` and `role`, which is how much of each of a `Paint`'s colours it takes, and its glow. */
export interface Shape {
  geometry: THREE.BufferGeometry;
  glass: boolean;
}

/** A shape's place in a figure. `Batches` draws it, together with all others of that shape. */
export class Part extends THREE.Object3D {
  constructor(
    public shape?: Shape,
    at: Vec3 = [0, 0, 0],
  ) {
    super();
    this.position.set(...at);
  }
}

export type Role = [main: number, second: number, third: number, glow: number];
/** A fixed colour, or one that multiplies a `Paint`'s. */
export type Finish = string | { color: THREE.ColorRepresentation; role: Role };
export type Piece = [geometry: THREE.BufferGeometry, finish: Finish];

const grey = (shade: number) => new THREE.Color(shade, shade, shade);
export const main = (shade = 1, glow = 0): Finish => ({ color: grey(shade), role: [1, 0, 0, glow] });
export const second = (shade = 1): Finish => ({ color: grey(shade), role: [0, 1, 0, 0] });
export const third = (shade = 1, glow = 0): Finish => ({ color: grey(shade), role: [0, 0, 1, glow] });
export const glowing = (color: string): Finish => ({ color, role: [0, 0, 0, 1] });

export function block(size: Vec3, at: Vec3, finish: Finish, rounding = 0): Piece {
  const geometry = rounding > 0 ? new RoundedBoxGeometry(...size, 1, rounding) : new THREE.BoxGeometry(...size);
  return [geometry.translate(...at), finish];
}

/** An ellipsoid of these radii. */
export function blob(radii: Vec3, at: Vec3, finish: Finish, sides = 8): Piece {
  return [new THREE.SphereGeometry(1, sides, Math.ceil(sides * 0.7)).scale(...radii).translate(...at), finish];
}

/** A round bar between two points, with a radius at each. */
export function rod(from: Vec3, to: Vec3, radii: [number, number], finish: Finish, sides = 8): Piece {
  const way = new THREE.Vector3(...to).sub(new THREE.Vector3(...from));
  const length = way.length();
  const geometry = new THREE.CylinderGeometry(radii[1], radii[0], length, sides).translate(0, length / 2, 0);
  const turn = new THREE.Quaternion().setFromUnitVectors(THREE.Object3D.DEFAULT_UP, way.normalize());
  return [geometry.applyQuaternion(turn).translate(...from), finish];
}

export const bothSides = (pieces: (side: number) => Piece[]): Piece[] => [-1, 1].flatMap(pieces);

const shapes = new Map<string, Shape>();

/** The shape of this name. `pieces` is called only the first time. */
export function shapeNamed(name: string, pieces: () => Piece[], glass = false): Shape {
  const shape = shapes.get(name) ?? { geometry: mergeVertices(mergeGeometries(pieces().map(finished))), glass };
  shapes.set(name, shape);
  return shape;
}

/** Gives every vertex of `geometry` the same `values`. */
export function fillAttribute(geometry: THREE.BufferGeometry, name: string, values: number[]): THREE.BufferGeometry {
  const array = new Float32Array(geometry.getAttribute('position').count * values.length);
  for (let i = 0; i < array.length; i += values.length) array.set(values, i);
  return geometry.setAttribute(name, new THREE.BufferAttribute(array, values.length));
}

function finished([shape, finish]: Piece): THREE.BufferGeometry {
  const geometry = (shape.index ? shape.toNonIndexed() : shape).deleteAttribute('uv');
  const { color, role } = typeof finish === 'string' ? { color: finish, role: [0, 0, 0, 0] } : finish;
  fillAttribute(geometry, 'color', new THREE.Color(color).toArray());
  return fillAttribute(geometry, 'role', role);
}
