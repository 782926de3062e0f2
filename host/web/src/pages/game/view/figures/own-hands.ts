import * as THREE from 'three';
import type { Vec3 } from '../../../../client/index.js';
import { lerp } from '../../../../client/math.js';
import { Batches } from './batches.js';
import { orient, type Held, type Paint } from './figure.js';
import { blob, main, Part, rod, second, shapeNamed, type Piece } from './shape.js';
import { WeaponPart } from './weapon.js';

/** Small and near, it looks the same, and stays within its holder's body and so out of walls. */
const SCALE = 0.42;
const GRIP: Vec3 = [0.25, -0.32, -0.62];

const arm = (hand: Vec3, elbow: Vec3): Piece[] => [
  blob([0.055, 0.06, 0.065], hand, second(), 10),
  rod(hand, lerp(hand, elbow, 0.3), [0.04, 0.046], second()),
  rod(lerp(hand, elbow, 0.3), elbow, [0.058, 0.075], main()),
];

/** The weapon and the arms that hold it, as seen in the first person. */
export class OwnHands {
  private readonly batches = new Batches('hands');
  readonly root = this.batches.root;
  private readonly eye = new THREE.Group();
  private readonly weapon = new WeaponPart();
  private readonly right = new Part(shapeNamed('own right arm', () => arm([0, 0, 0.01], [0.16, -0.25, 0.4])));
  private readonly left = new Part(shapeNamed('own left arm', () => arm([-0.01, 0.02, -0.26], [-0.36, -0.32, 0.2])));
  private stride = 0;
  private pace = 0;

  constructor(private readonly camera: THREE.PerspectiveCamera) {
    this.eye.add(this.weapon, this.right, this.left);
    this.eye.scale.setScalar(SCALE);
  }

  /** `speed` is its holder's, on foot. */
  show(holder: { holds: Held; paint: Paint; speed: number } | null, seconds: number): void {
    const { weapon, eye, camera } = this;
    weapon.hold(holder?.holds ?? null, seconds);
    this.root.visible = holder !== null;
    if (!holder) return;
    this.stride += holder.speed * seconds * 2;
    this.pace = THREE.MathUtils.damp(this.pace, Math.min(1, holder.speed / 5), 10, seconds);
    const { recoil, swing } = weapon;
    const [x, y, z] = GRIP;
    weapon.position.set(
      // An upright phone has less room at the side.
      x * Math.min(1, camera.aspect) + 0.012 * this.pace * Math.sin(this.stride) - 0.35 * swing,
      y + 0.01 * this.pace * Math.cos(2 * this.stride) + 0.1 * swing,
      z + 0.05 * recoil - 0.15 * swing,
    );
    const isClub = holder.holds === 'club';
    orient(weapon, isClub ? [0.8 * swing, 1 - 0.9 * swing, 0] : [0.05, 0.02 + 0.08 * recoil, 0]);
    this.right.position.copy(weapon.position);
    this.left.position.copy(weapon.position);
    this.left.visible = !isClub;
    eye.position.copy(camera.position);
    eye.quaternion.copy(camera.quaternion);
    eye.updateMatrixWorld();
    this.batches.draw([{ root: eye, paint: holder.paint }]);
  }

  strike(): void {
    this.weapon.blow = 1;
  }

  /** Further out along the line of sight, to where a full-sized weapon would have it. */
  muzzle(): THREE.Vector3 | null {
    return this.weapon.muzzle()?.sub(this.eye.position).divideScalar(SCALE).add(this.eye.position) ?? null;
  }
}
