import * as THREE from 'three';
import { isMesh } from '../gltf.js';
import type { Rig } from './rig.js';

/** One entity's copy of a model's nodes, for clips to move. It is in no scene: a `Crowd` draws it. */
export class Puppet extends THREE.Object3D {
  private readonly copies = new Map<THREE.Object3D, THREE.Object3D>();

  /** `needed` are the nodes of `model` to copy, which include their ancestors. */
  constructor(
    readonly rig: Rig,
    model: THREE.Object3D,
    needed: Set<THREE.Object3D>,
  ) {
    super();
    const copyOf = (node: THREE.Object3D): THREE.Object3D => {
      // Only a mesh has weights for shape keys.
      const morphs = isMesh(node) && node.morphTargetInfluences !== undefined;
      const copy = morphs ? new THREE.Mesh().copy(node, false) : new THREE.Object3D().copy(node, false);
      for (const child of node.children) if (needed.has(child)) copy.add(copyOf(child));
      this.copies.set(node, copy);
      return copy;
    };
    this.add(copyOf(model));
  }

  /** Its copy of one of the model's nodes. */
  own(node: THREE.Object3D): THREE.Object3D {
    const copy = this.copies.get(node);
    if (!copy) throw new Error(`the node "${node.name}" was not copied`);
    return copy;
  }
}
