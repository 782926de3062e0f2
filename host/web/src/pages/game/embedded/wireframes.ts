import * as THREE from 'three';
import type { Collider, OrientedBox } from '../../../client/index.js';

const CUBE_EDGES = new THREE.EdgesGeometry(new THREE.BoxGeometry(2, 2, 2)).getAttribute('position');
/** Lines that lay exactly on a wall would flicker in and out of it. */
const CLEARANCE_M = 0.02;

export function wireframe(shapes: Collider[], color: string, hiddenOpacity: number): THREE.Group {
  const ends = shapes.flatMap((shape) => (shape.shape === 'box' ? boxEdges(shape) : meshEdges(shape)));
  const geometry = new THREE.BufferGeometry().setAttribute('position', new THREE.Float32BufferAttribute(ends, 3));
  return new THREE.Group().add(...linesOf(geometry, color, hiddenOpacity));
}

/** The same lines twice: faint through walls, and bright where they are in sight. */
export function linesOf(geometry: THREE.BufferGeometry, color: string, hiddenOpacity: number): THREE.LineSegments[] {
  const lines = (look: THREE.LineBasicMaterialParameters) =>
    new THREE.LineSegments(geometry, new THREE.LineBasicMaterial({ color, transparent: true, ...look }));
  return [lines({ depthTest: false, depthWrite: false, opacity: hiddenOpacity }), lines({})];
}

export function disposeWireframes(root: THREE.Object3D): void {
  root.traverse((object) => {
    if (!(object instanceof THREE.LineSegments)) return;
    const { geometry, material } = object as THREE.LineSegments<THREE.BufferGeometry, THREE.Material>;
    geometry.dispose();
    material.dispose();
  });
}

function boxEdges({ center, halfSize, rotation }: OrientedBox): number[] {
  const size = new THREE.Vector3(...halfSize).addScalar(CLEARANCE_M);
  const place = new THREE.Matrix4().compose(new THREE.Vector3(...center), new THREE.Quaternion(...rotation), size);
  return [...CUBE_EDGES.clone().applyMatrix4(place).array];
}

function meshEdges({ vertices, triangles }: Extract<Collider, { shape: 'mesh' }>): number[] {
  return triangles.flatMap(([a, b, c]) => [a, b, b, c, c, a].flatMap((index) => vertices[index] ?? [0, 0, 0]));
}
