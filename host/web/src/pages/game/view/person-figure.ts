import * as THREE from 'three';
import type { ShownEntity, Vec3 } from '../../../client/index.js';
import { approach, clamp, dot, forwardOf, rightOf } from '../../../client/math.js';
import { bar, block, Kit, shade, type Figure, type Piece } from './figure.js';

/** The height that the figure is drawn for. */
const HEIGHT = 1.8;
/** From a sitting figure's seat to the top of its head. */
export const SEATED_HEIGHT_M = 0.8;
const HIP_Y = 0.92;
const SHOULDER_Y = 0.5;
const SKINS = ['#f1c7a1', '#d9a173', '#a9714b', '#74492f'];
const HAIRS = ['#2b2019', '#6b4423', '#c9a15a', '#1a1a1f', '#8d8d92'];
const GEAR = '#262b35';
const STRIDE_RADIANS_PER_METRE = 2.1;

export interface Outfit {
  height: number;
  color: string;
  armed: boolean;
  hostile: boolean;
  /** Picks skin and hair. */
  variant: number;
}

/** The built-in person, who runs, aims, jumps, sits and falls. */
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
  private fallen: number | null = null;

  constructor(private readonly outfit: Outfit) {
    const { kit } = this;
    const skin = SKINS[outfit.variant % SKINS.length] ?? GEAR;
    const trousers = outfit.hostile ? '#2d2428' : '#39445a';
    this.torso = kit.mesh([...chest(outfit), ...head(outfit, skin)]);
    this.arms = outfit.armed
      ? [kit.mesh(armsWithGun(outfit.color, skin), [0, SHOULDER_Y, 0])]
      : [-1, 1].map((side) => kit.mesh(freeArm(outfit.color, skin), [side * 0.29, SHOULDER_Y, 0]));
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
      this.body.rotation.x = (this.fallen ** 2 * Math.PI) / 2;
      this.body.position.y += this.fallen * 0.16;
    }
    this.arms.forEach((arm, side) => {
      const swing = Math.sin(this.stride + Math.PI * (1 - side)) * this.pace * 0.9;
      arm.rotation.x = this.outfit.armed ? (dead ? -1.4 : pitch) - this.torso.rotation.x : swing;
      arm.visible = !(seated && this.outfit.armed && entity.place === 0);
    });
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

  private sit(): void {
    this.pace = this.hips.rotation.y = this.torso.rotation.x = this.body.rotation.x = 0;
    this.body.position.y = 0.2 - HIP_Y;
    for (const { thigh, shin } of this.legs) [thigh.rotation.x, shin.rotation.x] = [1.6, -0.15];
  }
}

function chest({ color, armed, hostile }: Outfit): Piece[] {
  const pieces = [
    block([0.46, 0.58, 0.27], [0, 0.3, 0], color, 0.08),
    block([0.43, 0.1, 0.26], [0, 0.02, 0], GEAR, 0.03),
  ];
  if (!armed) return pieces;
  return [
    ...pieces,
    block([0.34, 0.3, 0.08], [0, 0.33, -0.14], hostile ? GEAR : shade(color, 0.4), 0.03),
    block([0.3, 0.34, 0.14], [0, 0.34, 0.18], hostile ? GEAR : shade(color, 0.4), 0.05),
    block([0.22, 0.04, 0.02], [0, 0.4, 0.252], '#f4f4f4'),
  ];
}

function head({ color, armed, hostile, variant }: Outfit, skin: string): Piece[] {
  const hair = HAIRS[variant % HAIRS.length] ?? GEAR;
  const face = block([0.24, 0.28, 0.25], [0, 0.73, 0], hostile ? GEAR : skin, 0.07);
  const cap = block([0.28, 0.17, 0.29], [0, 0.81, 0.015], armed && !hostile ? color : hostile ? GEAR : hair, 0.07);
  const eyes = armed
    ? [block([0.22, 0.06, 0.04], [0, 0.745, -0.12], hostile ? '#ff4b3e' : '#12161d')]
    : [-1, 1].map((side) => block([0.035, 0.035, 0.02], [side * 0.055, 0.72, -0.122], '#12161d'));
  return [face, cap, ...eyes];
}

function armsWithGun(color: string, skin: string): Piece[] {
  return [
    bar([0.28, 0, 0], [0.32, -0.2, -0.14], 0.13, color),
    bar([0.32, -0.2, -0.14], [0.16, -0.12, -0.36], 0.1, skin),
    bar([-0.28, 0, 0], [-0.18, -0.17, -0.28], 0.13, color),
    bar([-0.18, -0.17, -0.28], [0.1, -0.08, -0.54], 0.1, skin),
    block([0.07, 0.12, 0.58], [0.14, -0.02, -0.42], '#1b1e25'),
    block([0.05, 0.18, 0.08], [0.14, -0.14, -0.47], '#3a404d'),
    block([0.035, 0.035, 0.26], [0.14, 0, -0.82], '#555c6b'),
  ];
}

function freeArm(color: string, skin: string): Piece[] {
  return [block([0.13, 0.34, 0.15], [0, -0.12, 0], color, 0.04), bar([0, -0.28, 0], [0, -0.5, -0.1], 0.1, skin)];
}
