import * as THREE from 'three';
import type { ShownEntity, Vec3 } from '../../../client/index.js';
import { approach, clamp, dot, forwardOf, rightOf } from '../../../client/math.js';
import { block, Kit, type Figure } from './figure.js';
import { armsWithGun, chest, club, freeArm, GEAR, head, type Outfit } from './outfit.js';

/** The height that the figure is drawn for. */
const HEIGHT = 1.8;
/** From a sitting figure's seat to the top of its head. */
export const SEATED_HEIGHT_M = 0.8;
const HIP_Y = 0.92;
const SHOULDER_Y = 0.5;
const SKINS = ['#f1c7a1', '#d9a173', '#a9714b', '#74492f'];
const STRIDE_RADIANS_PER_METRE = 2.1;
const CROUCH = { drop: 0.44, lean: 0.65, thigh: 1.3, shin: -2 };
const STRIKE_S = 0.3;

/** The built-in person, who runs, aims, strikes, jumps, crouches, sits and falls. */
export class PersonFigure implements Figure {
  private readonly kit = new Kit();
  readonly root = new THREE.Group();
  readonly materials = [this.kit.material];
  private readonly body = new THREE.Group();
  private readonly hips = new THREE.Group();
  private readonly torso: THREE.Mesh;
  /** Both arms and the gun as one, or two arms that swing. */
  private readonly arms: THREE.Mesh[];
  private readonly legs: { thigh: THREE.Mesh; shin: THREE.Mesh }[];
  private stride = 0;
  private pace = 0;
  private crouch = 0;
  /** What is left of a blow, from 1 to 0. */
  private blow = 0;
  private fallen: number | null = null;

  constructor(private readonly outfit: Outfit) {
    const { kit } = this;
    const skin = SKINS[outfit.variant % SKINS.length] ?? GEAR;
    const trousers = outfit.hostile ? '#2d2428' : '#39445a';
    this.torso = kit.mesh([...chest(outfit), ...head(outfit, skin)]);
    const hand = (side: number) => (side > 0 && outfit.holds === 'club' ? [club()] : []);
    this.arms =
      outfit.holds === 'gun'
        ? [kit.mesh(armsWithGun(outfit.color, skin), [0, SHOULDER_Y, 0])]
        : [-1, 1].map((side) =>
            kit.mesh([...freeArm(outfit.color, skin), ...hand(side)], [side * 0.29, SHOULDER_Y, 0]),
          );
    this.legs = [-1, 1].map((side) => {
      const thigh = kit.mesh([block([0.19, 0.5, 0.21], [0, -0.22, 0], trousers, 0.05)], [side * 0.11, 0, 0]);
      const boot = block([0.18, 0.14, 0.3], [0, -0.4, -0.05], GEAR, 0.04);
      const shin = kit.mesh([block([0.16, 0.42, 0.18], [0, -0.17, 0], trousers, 0.05), boot], [0, -0.45, 0]);
      this.hips.add(thigh.add(shin));
      return { thigh, shin };
    });
    this.hips.position.y = this.torso.position.y = HIP_Y;
    this.root.add(this.body.add(this.hips, this.torso.add(...this.arms)));
  }

  pose(entity: ShownEntity, seconds: number): void {
    const [yaw, pitch] = entity.rotation;
    const [dead, seated] = [entity.health === 0, entity.parent !== undefined];
    this.fallen = approach(this.fallen ?? Number(dead), Number(dead), seconds * 3);
    this.root.rotation.y = yaw;
    // A car's cabin is lower than a sitting person.
    this.root.scale.setScalar((this.outfit.height / HEIGHT) * (seated ? 0.72 : 1));
    if (seated) this.sit();
    else this.run(dead ? [0, 0, 0] : entity.velocity, yaw, seconds);
    if (!seated) {
      this.stoop(entity.crouching === true && !dead, seconds);
      this.body.rotation.x = (this.fallen ** 2 * Math.PI) / 2;
      this.body.position.y += this.fallen * 0.16;
    }
    this.blow = approach(this.blow, 0, seconds / STRIKE_S);
    const aims = this.outfit.holds === 'gun';
    this.arms.forEach((arm, side) => {
      const swing = Math.sin(this.stride + Math.PI * (1 - side)) * this.pace * 0.9 + this.crouch;
      const raised = side === 1 ? 2.6 * this.blow ** 2 : 0;
      arm.rotation.x = aims ? (dead ? -1.4 : pitch) - this.torso.rotation.x : swing + raised;
      arm.visible = !(seated && aims && entity.place === 0);
    });
    this.torso.rotation.y = Math.sin(this.blow * 2 * Math.PI) * 0.5;
  }

  strike(): void {
    this.blow = 1;
  }

  muzzle(): THREE.Vector3 {
    return (this.arms[0] ?? this.root).localToWorld(new THREE.Vector3(0.14, 0, -0.95));
  }

  dispose(): void {
    this.kit.dispose();
  }

  private run(velocity: Vec3, yaw: number, seconds: number): void {
    const [ahead, aside] = [dot(velocity, forwardOf(yaw)), dot(velocity, rightOf(yaw))];
    const speed = Math.hypot(ahead, aside);
    const direction = ahead < -0.3 * speed ? -1 : 1;
    const airborne = Math.abs(velocity[1]) > 0.7 * speed + 1;
    this.pace = THREE.MathUtils.damp(this.pace, Math.min(1, speed / 4), 14, seconds);
    if (!airborne) this.stride += direction * speed * seconds * STRIDE_RADIANS_PER_METRE;
    // The legs point where it goes, and the chest where it aims.
    const twist = speed > 0.5 ? clamp(Math.atan2(-aside * direction, ahead * direction), -1.1, 1.1) : 0;
    this.hips.rotation.y = THREE.MathUtils.damp(this.hips.rotation.y, twist, 12, seconds);
    this.legs.forEach(({ thigh, shin }, side) => {
      const phase = this.stride + Math.PI * side;
      thigh.rotation.x = airborne ? 0.7 - side * 0.8 : (Math.sin(phase) * 0.75 + 0.15) * this.pace;
      shin.rotation.x = airborne ? -0.9 : -(0.2 + Math.max(0, Math.cos(phase)) * 1.1) * this.pace;
    });
    this.torso.rotation.x = -0.12 * this.pace * direction;
    this.body.position.y = (Math.abs(Math.cos(this.stride)) - 1) * 0.05 * this.pace;
  }

  /** Bends the pose that `run` has made. */
  private stoop(crouching: boolean, seconds: number): void {
    const { lerp } = THREE.MathUtils;
    const share = (this.crouch = approach(this.crouch, Number(crouching), seconds * 7));
    this.body.position.y -= CROUCH.drop * share;
    this.torso.rotation.x = lerp(this.torso.rotation.x, -CROUCH.lean, share);
    for (const { thigh, shin } of this.legs) {
      thigh.rotation.x = lerp(thigh.rotation.x, CROUCH.thigh + thigh.rotation.x * 0.6, share);
      shin.rotation.x = lerp(shin.rotation.x, CROUCH.shin, share);
    }
  }

  private sit(): void {
    this.pace = this.hips.rotation.y = this.torso.rotation.x = this.body.rotation.x = 0;
    this.body.position.y = 0.2 - HIP_Y;
    for (const { thigh, shin } of this.legs) [thigh.rotation.x, shin.rotation.x] = [1.6, -0.15];
  }
}
