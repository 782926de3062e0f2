import * as THREE from 'three';
import type { PropKind } from '../../../../client/index.js';
import type { Direction, Figure, Paint } from './figure.js';
import { glowing, Part, shapeNamed } from './shape.js';

const RINGS = 3;
const RISE_M = 1.6;
const RISES_PER_SECOND = 0.8;
const GLOW = '#6dffd2';
const RING_COLOR = new THREE.Color(GLOW);

/** A jump pad: the prop as it would look anyway, with an arrow over it and rings that rise the way that it throws. */
export class PadFigure implements Figure {
  readonly root: THREE.Object3D;
  readonly paint: Paint;
  private readonly arrow = new Part(shapeNamed('arrow', () => [[new THREE.ConeGeometry(1, 0.5, 4), glowing(GLOW)]]));
  private readonly ringRadius: number;
  private readonly top: number;
  private age = 0;

  constructor(
    private readonly body: Figure,
    { size: [width, height, length] }: PropKind,
  ) {
    this.ringRadius = Math.min(width, length) / 2;
    this.arrow.scale.x = this.arrow.scale.z = Math.min(0.35, this.ringRadius / 2);
    this.top = height / 2;
    this.paint = body.paint;
    this.root = body.root.add(this.arrow);
  }

  act(direction: Direction): void {
    this.body.act(direction);
    this.age += direction.seconds;
    for (let ring = 0; ring < RINGS; ring++) {
      const share = (this.age * RISES_PER_SECOND + ring / RINGS) % 1;
      const at = this.root.localToWorld(new THREE.Vector3(0, this.top + share * RISE_M, 0)).toArray();
      direction.sprites.add({
        form: 'ring',
        at,
        radius: this.ringRadius,
        color: RING_COLOR,
        alpha: 1 - share,
        glow: 0.2,
      });
    }
    this.arrow.position.y = this.top + 0.6 + Math.abs(Math.sin(this.age * 4)) * 0.3;
    this.arrow.rotation.y = this.age;
  }
}
