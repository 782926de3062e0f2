import * as THREE from 'three';
import type { PartState } from '../../../client/index.js';

/** Moves and turns `object`, which holds a part as the map has it, to where that is now. */
export function posePart(object: THREE.Object3D, state: PartState | undefined): void {
  const pivot = new THREE.Vector3(...(state?.turn?.pivot ?? [0, 0, 0]));
  object.quaternion.fromArray(state?.turn?.rotation ?? [0, 0, 0, 1]);
  object.position.fromArray(state?.offset ?? [0, 0, 0]).add(pivot);
  object.position.sub(pivot.applyQuaternion(object.quaternion));
}
