import * as THREE from 'three';
import type { CarKind, Movement, ShownEntity } from '../../../client/index.js';
import { clamp, dot, forwardOf, wrapAngle } from '../../../client/math.js';
import { bar, block, Kit, orient, shade, type Figure, type Piece } from './figure.js';

const TRIM = '#1b1e25';
const GLASS = new THREE.MeshLambertMaterial({ color: '#16283a', transparent: true, opacity: 0.45 });

/** From nose (-0.5) to tail, and from underside (-0.5) to roof, in shares of the car's box. */
type Outline = [z: number, y: number][];
const WAIST = 0.06;
// prettier-ignore
const BODY: Outline = [[-0.5, -0.55], [-0.5, -0.16], [-0.46, -0.05], [-0.2, WAIST], [0.47, WAIST], [0.5, -0.04], [0.5, -0.55]];
// prettier-ignore
const CABIN: Outline = [[-0.21, WAIST], [-0.07, 0.48], [0.23, 0.48], [0.38, WAIST]];

/** The built-in car, whose wheels roll and steer. */
export class CarFigure implements Figure {
  private readonly kit = new Kit();
  readonly root = new THREE.Group();
  readonly materials = [this.kit.material];
  private readonly wheels: THREE.Mesh[];
  private readonly wheelRadius: number;
  private readonly wheelbase: number;
  private lastYaw: number | null = null;
  private steering = 0;

  constructor(
    private readonly kind: CarKind,
    movement: Movement,
    color: string,
  ) {
    const [width, height, length] = kind.size;
    this.wheelRadius = Math.max(movement.rideHeight * 1.1, height * 0.27);
    this.wheelbase = length * movement.wheelbaseShare;
    const axleY = -height / 2 - movement.rideHeight + this.wheelRadius;
    this.wheels = [-1, 1].flatMap((end) =>
      [-1, 1].map((side) =>
        this.kit.mesh(wheel(this.wheelRadius), [side * (width / 2 - 0.08), axleY, (end * this.wheelbase) / 2]),
      ),
    );
    const glass = this.kit.mesh([[this.extrude(CABIN, 0.82), TRIM]], [0, 0, 0], GLASS);
    this.root.add(this.kit.mesh([...this.bodywork(color), ...this.fittings()]), glass, ...this.wheels);
  }

  pose(entity: ShownEntity, seconds: number): void {
    orient(this.root, entity.rotation);
    const [yaw] = entity.rotation;
    const speed = dot(entity.velocity, forwardOf(yaw));
    if (Math.abs(speed) > 0.5 && seconds > 0) {
      // Others' steering isn't sent, but their turning gives it away.
      const angle = Math.atan(((wrapAngle(yaw - (this.lastYaw ?? yaw)) / seconds) * this.wheelbase) / speed);
      this.steering = THREE.MathUtils.damp(this.steering, clamp(angle * 1.5, -0.55, 0.55), 10, seconds);
    }
    this.lastYaw = yaw;
    this.wheels.forEach(({ rotation }, index) => {
      rotation.set(rotation.x - (speed * seconds) / this.wheelRadius, index < 2 ? this.steering : 0, 0, 'YXZ');
    });
    this.kit.material.color.setScalar(entity.health === 0 ? 0.08 : 1);
  }

  dispose(): void {
    this.kit.dispose();
  }

  private bodywork(color: string): Piece[] {
    const [w, h, l] = this.kind.size;
    const pillar = (side: number, lowZ: number, highZ: number) =>
      bar([side * w * 0.41, h * WAIST, l * lowZ], [side * w * 0.41, h * 0.47, l * highZ], 0.07, color);
    return [
      [this.extrude(BODY, 0.97), color],
      block([w * 0.87, 0.07, l * 0.33], [0, h * 0.49, l * 0.08], color, 0.03),
      block([w * 0.16, 0.01, l * 0.32], [0, h * 0.49 + 0.036, l * 0.08], '#f4f4f4'),
      block([w * 0.9, 0.04, l * 0.06], [0, h * 0.17, l * 0.47], shade(color, 0.45)),
      ...[-1, 1].flatMap((side) => [
        pillar(side, -0.21, -0.07),
        pillar(side, 0.09, 0.09),
        pillar(side, 0.38, 0.23),
        block([0.05, h * 0.12, 0.1], [side * w * 0.3, h * 0.11, l * 0.465], TRIM),
        block([0.16, 0.09, 0.08], [side * w * 0.52, h * 0.12, -l * 0.16], color),
      ]),
    ];
  }

  private fittings(): Piece[] {
    const [w, h, l] = this.kind.size;
    return [
      block([w * 0.99, h * 0.16, l * 1.02], [0, -h * 0.49, 0], TRIM, 0.05),
      block([w * 0.42, h * 0.12, 0.04], [0, -h * 0.27, -l / 2], TRIM),
      block([w * 0.24, h * 0.11, 0.04], [0, -h * 0.3, l / 2], '#f4f4f4'),
      ...[-1, 1].flatMap((side) => [
        block([w * 0.2, h * 0.11, 0.05], [side * w * 0.35, -h * 0.24, -l / 2], '#fff6d0'),
        block([w * 0.26, h * 0.1, 0.05], [side * w * 0.32, -h * 0.14, l / 2], '#ff2a2a'),
      ]),
    ];
  }

  private extrude(outline: Outline, widthShare: number): THREE.BufferGeometry {
    const [width, height, length] = this.kind.size;
    const shape = new THREE.Shape(outline.map(([z, y]) => new THREE.Vector2(z * length, y * height)));
    const depth = width * widthShare;
    return new THREE.ExtrudeGeometry(shape, { depth, bevelEnabled: false })
      .translate(0, 0, -depth / 2)
      .rotateY(-Math.PI / 2);
  }
}

function wheel(radius: number): Piece[] {
  const disc = (share: number, width: number, sides: number) =>
    new THREE.CylinderGeometry(radius * share, radius * share, width, sides).rotateZ(Math.PI / 2);
  return [
    [disc(1, 0.28, 16), '#14161b'],
    [disc(0.58, 0.3, 6), '#c3c9d4'],
  ];
}
