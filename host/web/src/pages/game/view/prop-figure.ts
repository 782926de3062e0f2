import * as THREE from 'three';
import type { PropKind, ShownEntity } from '../../../client/index.js';
import { Kit, orient, type Figure } from './figure.js';
import { shapeOf } from './prop-shapes.js';

/** The built-in prop. One that isn't solid spins and asks to be picked up, and is a gem rather than a crate. */
export class PropFigure implements Figure {
  private readonly kit = new Kit();
  readonly root = new THREE.Group();
  readonly materials = [this.kit.material];
  private readonly mesh: THREE.Mesh;
  private age = 0;

  constructor(
    private readonly kind: PropKind,
    color: string,
  ) {
    const gem = () => new THREE.OctahedronGeometry(0.7).scale(...kind.size);
    this.mesh = this.kit.mesh(kind.solid || kind.shape ? shapeOf(kind, color) : [[gem(), color]]);
    this.root.add(this.mesh);
  }

  pose(entity: ShownEntity, seconds: number): void {
    orient(this.root, entity.rotation);
    const [, pitch, roll] = entity.rotation;
    // One that is carried, or that the mission has tilted, is meant to be just where it is.
    const floats = !this.kind.solid && entity.parent === undefined && Math.hypot(pitch, roll) < 0.01;
    this.age += seconds;
    this.mesh.rotation.y = floats ? this.age * 2 : 0;
    this.mesh.position.y = floats ? 0.3 + Math.sin(this.age * 3) * 0.1 : 0;
  }

  dispose(): void {
    this.kit.dispose();
  }
}
