import * as THREE from 'three';
import { lookAlong, type PropKind, type ShownEntity } from '../../../client/index.js';
import { length } from '../../../client/math.js';
import { Kit, orient, type Figure } from './figure.js';

const FLAME = new THREE.MeshBasicMaterial({ color: '#ffb347', transparent: true, opacity: 0.75, depthWrite: false });
const FLAME_S = 0.06;

/** A projectile that ends on what it hits: a bolt that points where it flies, with a flame as long as it is fast. */
export class MissileFigure implements Figure {
  private readonly kit = new Kit();
  readonly root = new THREE.Group();
  readonly materials = [];
  private readonly flame: THREE.Mesh;

  constructor({ size: [width, height, extent] }: PropKind, color: string) {
    const bolt = new THREE.SphereGeometry(0.5, 10, 8).scale(width, height, extent);
    const cone = new THREE.ConeGeometry(Math.max(0.06, width / 2), 1, 8).translate(0, 0.5, 0).rotateX(Math.PI / 2);
    this.flame = Object.assign(this.kit.mesh([[cone, color]], [0, 0, 0], FLAME), { castShadow: false });
    this.kit.material.emissive.set(color).multiplyScalar(0.4);
    this.root.add(this.kit.mesh([[bolt, color]]), this.flame);
  }

  pose({ velocity, rotation }: ShownEntity): void {
    const speed = length(velocity);
    orient(this.root, speed > 0 ? [...lookAlong(velocity), 0] : rotation);
    this.flame.scale.z = Math.max(0.01, speed * FLAME_S);
  }

  dispose(): void {
    this.kit.dispose();
  }
}
