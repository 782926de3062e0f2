import * as THREE from 'three';
import type { PropKind } from '../../../../client/index.js';
import { Paint, type Direction, type Figure } from './figure.js';
import { propShape } from './prop-shapes.js';
import { Part } from './shape.js';

/** The built-in prop. One that isn't solid spins and asks to be picked up. */
export class PropFigure implements Figure {
  readonly root = new THREE.Group();
  readonly paint = new Paint();
  private readonly part: Part;
  private age = 0;

  constructor(private readonly kind: PropKind) {
    this.part = new Part(propShape(kind));
    this.root.add(this.part);
  }

  act({ entity, seconds }: Direction): void {
    const [, pitch, roll] = entity.rotation;
    // One that is carried, or that the mission has tilted, is meant to be just where it is.
    const floats = !this.kind.solid && entity.parent === undefined && Math.hypot(pitch, roll) < 0.01;
    this.age += seconds;
    this.part.rotation.y = floats ? this.age * 2 : 0;
    this.part.position.y = floats ? 0.3 + Math.sin(this.age * 3) * 0.1 : 0;
    // A ball's patches.
    const { main, second } = this.paint;
    if (Math.max(main.r, main.g, main.b) < 0.15) second.setScalar(0.82);
    else second.copy(main).multiplyScalar(0.06);
  }
}
