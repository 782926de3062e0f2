import * as THREE from 'three';
import { lookAlong, type PropKind } from '../../../../client/index.js';
import { addScaled, length } from '../../../../client/math.js';
import { orient, Paint, type Direction, type Figure } from './figure.js';
import { blob, main, Part, shapeNamed } from './shape.js';

const FLAME = new THREE.Color('#ffa23a');
const FLAME_S = 0.08;

/** A projectile that ends on what it hits: a bolt that points where it flies, with a flame as long as it is fast. */
export class MissileFigure implements Figure {
  readonly root = new THREE.Group();
  readonly paint = new Paint();
  private readonly flameRadius: number;

  constructor({ size }: PropKind) {
    const bolt = new Part(shapeNamed('bolt', () => [blob([0.5, 0.5, 0.5], [0, 0, 0], main(1, 0.4), 10)]));
    bolt.scale.set(...size);
    this.flameRadius = Math.max(0.1, size[0] * 0.8);
    this.root.add(bolt);
  }

  act({ entity: { position, velocity }, sprites }: Direction): void {
    if (length(velocity) > 0) orient(this.root, [...lookAlong(velocity), 0]);
    const to = addScaled(position, velocity, -FLAME_S);
    sprites.add({ form: 'streak', at: position, to, radius: this.flameRadius, color: FLAME, alpha: 0.9, glow: 0.6 });
    sprites.halo(position, this.flameRadius * 3, FLAME, 0.5);
  }
}
