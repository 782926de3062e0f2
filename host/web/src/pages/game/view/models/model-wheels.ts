import * as THREE from 'three';
import { lineageOf, nameOf } from '../gltf.js';

/** A pivot in the model, and its radius in the model's units. */
export interface ModelWheel {
  pivot: THREE.Object3D;
  radius: number;
  steers: boolean;
}

const isWheel = (node: THREE.Object3D) =>
  /wheel/i.test(nameOf(node)) && !/steering|spare|arch|well/i.test(nameOf(node));

/**
 * Hangs each of a car's wheels on a pivot at its own centre, wherever its origin is. Nodes on one axis, such as a tyre
 * and its hub, share one. `bounds` are the whole model's, whose matrices must be up to date.
 */
export function mountWheels(model: THREE.Object3D, bounds: THREE.Box3): ModelWheel[] {
  const named = model.getObjectsByProperty('isObject3D', true).filter(isWheel);
  // Such as `Wheels`, which only holds the four.
  const isFolder = (node: THREE.Object3D) =>
    !(node instanceof THREE.Mesh) && named.some((other) => other !== node && lineageOf(other).includes(node));
  const wheels = new Set(named.filter((node) => !isFolder(node)));
  const pieces = [...wheels]
    .filter(
      (node) =>
        !lineageOf(node)
          .slice(1)
          .some((above) => wheels.has(above)),
    )
    .map((node) => ({ node, ...measure(node, bounds) }))
    .filter(({ radius }) => radius > 0)
    .sort((a, b) => b.radius - a.radius);

  const mounted: ModelWheel[] = [];
  for (const { node, center, radius, width } of pieces) {
    let wheel = mounted.find(({ pivot: { position }, radius }) => position.distanceTo(center) < radius);
    if (!wheel) {
      const pivot = new THREE.Group();
      pivot.position.copy(center);
      // Both wheels of an axle as one node would swing out of their arches.
      const steers = center.z > (bounds.min.z + bounds.max.z) / 2 && width < 3 * radius;
      mounted.push((wheel = { pivot, radius, steers }));
      model.add(pivot);
    }
    // It stands in for the node's parents, so that the node's own transform, which a clip may set, means the same.
    const parents = Object.assign(new THREE.Group(), { matrixAutoUpdate: false });
    parents.matrix.makeTranslation(wheel.pivot.position.clone().negate()).multiply((node.parent ?? model).matrixWorld);
    wheel.pivot.add(parents.add(node));
  }
  model.updateMatrixWorld(true);
  return mounted;
}

function measure(node: THREE.Object3D, bounds: THREE.Box3): { center: THREE.Vector3; radius: number; width: number } {
  const box = new THREE.Box3().setFromObject(node, true);
  if (node instanceof THREE.Bone && box.isEmpty()) {
    const center = node.getWorldPosition(new THREE.Vector3());
    return { center, radius: center.y - bounds.min.y, width: 0 };
  }
  const size = box.getSize(new THREE.Vector3());
  return { center: box.getCenter(new THREE.Vector3()), radius: size.y / 2, width: size.x };
}
