import * as THREE from 'three';
import { clone } from 'three/addons/utils/SkeletonUtils.js';
import type { Kind, ShownEntity } from '../../../client/index.js';
import { approach } from '../../../client/math.js';
import { orient, type Figure } from './figure.js';
import { meshesOf } from './gltf.js';

/** A model can't be bent, so it is squashed by this share of its height. */
const CROUCH_SQUASH = 0.34;

/** One of the mission's own models, scaled to fit its kind. */
export class ModelFigure implements Figure {
  readonly root = new THREE.Group();
  readonly materials: THREE.MeshStandardMaterial[] = [];
  private fallen = 0;

  constructor(
    model: THREE.Object3D,
    private readonly kind: Kind,
    rideHeight: number,
  ) {
    const copy = clone(model);
    for (const mesh of meshesOf(copy)) {
      // A material of its own lets it flash alone. One that glows already keeps its glow instead.
      if (!(mesh.material instanceof THREE.MeshStandardMaterial) || mesh.material.emissive.getHex() !== 0) continue;
      this.materials.push((mesh.material = mesh.material.clone()));
    }
    const box = new THREE.Box3().setFromObject(copy);
    const [extent, center] = [box.getSize(new THREE.Vector3()), box.getCenter(new THREE.Vector3())];
    const [width, height, length] = kind.size;
    // A person's arms and a car's wheels stick out of the box that collides.
    const fit = {
      person: height / extent.y,
      car: length / extent.z,
      prop: Math.min(width / extent.x, height / extent.y, length / extent.z),
    }[kind.is];
    const holder = new THREE.Group().add(copy);
    copy.position.sub(center.setY(box.min.y));
    holder.scale.setScalar(Number.isFinite(fit) ? fit : 1);
    holder.position.y = { person: 0, car: -height / 2 - rideHeight, prop: -height / 2 }[kind.is];
    // Models face +z, and yaw 0 faces -z.
    holder.rotation.y = Math.PI;
    this.root.add(holder);
  }

  pose(entity: ShownEntity, seconds: number): void {
    if (this.kind.is !== 'person') {
      orient(this.root, entity.rotation);
      return;
    }
    this.fallen = approach(this.fallen, Number(entity.health === 0), seconds * 3);
    orient(this.root, [entity.rotation[0], (this.fallen ** 2 * Math.PI) / 2, 0]);
    this.root.scale.y = approach(this.root.scale.y, entity.crouching ? 1 - CROUCH_SQUASH : 1, seconds * 3);
    // It can't be made to sit, and standing it would stick out of the roof.
    this.root.visible = entity.parent === undefined;
  }

  dispose(): void {
    for (const material of this.materials) material.dispose();
  }
}
