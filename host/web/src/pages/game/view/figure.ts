import * as THREE from 'three';
import { RoundedBoxGeometry } from 'three/addons/geometries/RoundedBoxGeometry.js';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import type { ShownEntity, Vec3 } from '../../../client/index.js';

/** How an entity looks. Its root is put at the entity's position, and it does the rest. */
export interface Figure {
  readonly root: THREE.Object3D;
  /** What glows when it is hit. */
  readonly materials: { emissive: THREE.Color }[];
  pose(entity: ShownEntity, seconds: number): void;
  /** Where its tracers start, if it shows a gun. */
  muzzle?(): THREE.Vector3;
  /** Swings what it holds. */
  strike?(): void;
  /** Frees what is this figure's alone. */
  dispose(): void;
}

export type Piece = [geometry: THREE.BufferGeometry, color: THREE.ColorRepresentation];

export function block(size: Vec3, at: Vec3, color: THREE.ColorRepresentation, rounding = 0): Piece {
  const geometry = rounding > 0 ? new RoundedBoxGeometry(...size, 1, rounding) : new THREE.BoxGeometry(...size);
  return [geometry.translate(...at), color];
}

/** A bar of square section between two points. */
export function bar(from: Vec3, to: Vec3, width: number, color: THREE.ColorRepresentation): Piece {
  const [start, end] = [new THREE.Vector3(...from), new THREE.Vector3(...to)];
  const geometry = new THREE.BoxGeometry(width, width, start.distanceTo(end) + width / 2);
  const middle = start.clone().lerp(end, 0.5);
  return [geometry.lookAt(end.sub(start)).translate(middle.x, middle.y, middle.z), color];
}

/** Joins pieces into meshes of one draw call each, which share a material that takes its colour from them. */
export class Kit {
  readonly material = new THREE.MeshLambertMaterial({ vertexColors: true });
  private readonly geometries: THREE.BufferGeometry[] = [];

  mesh(pieces: Piece[], at: Vec3 = [0, 0, 0], material: THREE.Material = this.material): THREE.Mesh {
    const geometry = mergeGeometries(pieces.map(painted));
    this.geometries.push(geometry);
    const mesh = new THREE.Mesh(geometry, material);
    mesh.position.set(...at);
    mesh.castShadow = mesh.receiveShadow = true;
    return mesh;
  }

  dispose(): void {
    for (const geometry of this.geometries) geometry.dispose();
    this.material.dispose();
  }
}

function painted([shape, color]: Piece): THREE.BufferGeometry {
  const geometry = shape.index ? shape.toNonIndexed() : shape;
  const { r, g, b } = new THREE.Color(color);
  const colors = new THREE.BufferAttribute(new Float32Array(geometry.getAttribute('position').count * 3), 3);
  for (let i = 0; i < colors.count; i++) colors.setXYZ(i, r, g, b);
  return geometry.deleteAttribute('uv').setAttribute('color', colors);
}

/** Turns `object` as a car or prop is turned. */
export function orient(object: THREE.Object3D, [yaw, pitch, roll]: Vec3): void {
  object.rotation.set(pitch, yaw, roll, 'YXZ');
}

export const shade = (color: string, share: number): THREE.Color => new THREE.Color(color).multiplyScalar(share);
