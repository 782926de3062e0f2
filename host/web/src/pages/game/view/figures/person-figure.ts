import * as THREE from 'three';
import type { Stance, Vec3 } from '../../../../client/index.js';
import { approach, clamp } from '../../../../client/math.js';
import { noise, pick } from '../noise.js';
import { CrossFade } from './cross-fade.js';
import { orient, Paint, SEATED_SCALE, timeIn, type Cue, type Direction, type Figure } from './figure.js';
import {
  GESTURE_S,
  isGesture,
  isStance,
  mixPoses,
  OVERLAYS,
  STANCES,
  type Overlay,
  type Pose,
} from './person-poses.js';
import { BUILD, forearmShape, headShape, shinShape, thighShape, torsoShape, upperArmShape } from './person-shapes.js';
import type { Headwear } from './person-shapes.js';
import { Part } from './shape.js';
import { gaitOf } from './stance.js';
import { WeaponPart } from './weapon.js';

const { damp } = THREE.MathUtils;

const SKINS = ['#f6cfae', '#e9b48a', '#c98d5f', '#9c6642', '#74492f'] as const;
const HAIRS = ['#2b2019', '#6b4423', '#e0b458', '#1a1a1f', '#b5502a', '#b9b9c0'] as const;
const HAIRSTYLES = ['short', 'bun', 'bob', 'curls'] as const;
const FALL_S = 0.45;
/** Radians of the walking cycle a second, at 1 m/s. It grows with the root of the speed, since steps lengthen too. */
const CADENCE = 5;
/** The speed that a mission's `walk` or `run` is played as. */
const CUED_SPEEDS: Partial<Record<string, number>> = { walk: 1.6, run: 5 };
const CLUB_PITCH = 1.1;
const DOWN = new THREE.Vector3(0, -1, 0);

export interface Character {
  height: number;
  hostile: boolean;
  /** Picks skin and hair. */
  variant: number;
}

/** The built-in person, who has every stance and gesture. */
export class PersonFigure implements Figure {
  readonly root = new THREE.Group();
  readonly paint = new Paint();
  private readonly body = new THREE.Group();
  private readonly hips = new THREE.Group();
  private readonly chest = new Part();
  private readonly head = new Part(undefined, [0, BUILD.neck, 0]);
  private readonly weapon = new WeaponPart();
  private readonly sides = [-1, 1].map((side) => ({
    side,
    upperArm: new Part(upperArmShape(), [side * 0.255, BUILD.shoulder, 0]),
    forearm: new Part(forearmShape()),
    thigh: new Part(thighShape(), [side * 0.105, 0, 0]),
    shin: new Part(shinShape(), [0, -BUILD.thigh, 0]),
  }));
  private readonly stances = new CrossFade<Stance>();
  private readonly overlays = new CrossFade<Overlay>();
  private readonly hairstyle: Headwear;
  private time: number;
  private stride = 0;
  private pace = 0;
  private fall: number | null = null;

  constructor(private readonly character: Character) {
    const { variant } = character;
    this.paint.second.set(pick(SKINS, variant, 1));
    this.paint.third.set(pick(HAIRS, variant, 2));
    this.hairstyle = pick(HAIRSTYLES, variant, 3);
    // Or a crowd would breathe as one.
    this.time = 60 * noise(variant, 4);
    for (const { upperArm, forearm, thigh, shin } of this.sides) {
      this.chest.add(upperArm, forearm);
      this.hips.add(thigh.add(shin));
    }
    this.hips.position.y = this.chest.position.y = BUILD.hip;
    this.root.add(this.body.add(this.hips, this.chest.add(this.head, this.weapon)));
  }

  act(direction: Direction): void {
    const { entity, seconds, holds } = direction;
    const cue = entity.health === 0 ? undefined : direction.cues.find(canPlay);
    const seated = direction.stance === 'sit';
    const stance = cue && isStance(cue.clip) && !seated ? cue.clip : direction.stance;
    const overlay = overlayOf(direction, stance, cue);
    const gait = gaitOf(entity);
    const speed = gait.speed || (CUED_SPEEDS[stance] ?? 0);

    this.time += seconds;
    this.stride +=
      Math.sign(speed) * Math.sqrt(Math.abs(speed) / (this.character.height / BUILD.height)) * CADENCE * seconds;
    this.pace = damp(this.pace, Number(speed !== 0), 12, seconds);
    const down = Number(stance === 'die');
    this.fall = approach(this.fall ?? down, down, seconds / FALL_S);
    // It is put into its seat at once, and would stand through the roof meanwhile.
    this.stances.towards(stance, seated ? Infinity : seconds);
    this.overlays.towards(overlay, seconds);
    this.weapon.hold(overlay === 'aim' || overlay === 'club' ? holds : null, seconds);

    const { stride, pace, fall } = this;
    const { recoil, swing } = this.weapon;
    const pitch = clamp(entity.rotation[1], -1.2, 1.2);
    const time = (cue && timeIn(cue, GESTURE_S)) ?? this.time;
    const motion = { time, stride, pace, fall, pitch, recoil, swing };
    const base = mixPoses(this.stances.weights, (name) => STANCES[name](motion));
    const pose = mixPoses(this.overlays.weights, (name) => ({ ...base, ...OVERLAYS[name](motion, base) }));

    if (direction.carries === 'inHand' && overlay === 'aim') pose.leftHand = base.leftHand;

    this.dress(holds !== null);
    this.body.scale.setScalar((this.character.height / BUILD.height) * (seated ? SEATED_SCALE : 1));
    // The legs point where it goes, and the chest where it aims.
    this.hips.rotation.y = damp(this.hips.rotation.y, stance === 'die' ? 0 : gait.twist, 12, seconds);
    this.take(pose);
    const weaponPitch = holds === 'club' ? CLUB_PITCH * (1 - swing) : pitch - pose.chest[1] + 0.1 * recoil;
    orient(this.weapon, [0.5 * swing, weaponPitch, 0]);
  }

  strike(): void {
    this.weapon.blow = 1;
  }

  muzzle(): THREE.Vector3 | null {
    return this.weapon.muzzle();
  }

  freeHand(): THREE.Vector3 | null {
    return this.sides[0]?.forearm.localToWorld(new THREE.Vector3(0, -BUILD.forearm - 0.08, 0)) ?? null;
  }

  private dress(armed: boolean): void {
    const usual = armed ? 'cap' : this.hairstyle;
    this.head.shape = headShape(this.character.hostile ? 'mask' : usual);
    this.chest.shape = torsoShape(armed);
  }

  private take(pose: Pose): void {
    this.body.position.set(...pose.shift).multiply(this.body.scale);
    orient(this.body, pose.turn);
    orient(this.chest, pose.chest);
    orient(this.head, pose.head);
    for (const { side, upperArm, forearm, thigh, shin } of this.sides) {
      const [swing, knee, spread] = side < 0 ? pose.leftLeg : pose.rightLeg;
      thigh.rotation.set(swing, 0, side * spread);
      shin.rotation.x = knee;
      const hand = reach(upperArm, forearm, side < 0 ? pose.leftHand : pose.rightHand, side);
      if (side > 0) this.weapon.position.copy(hand);
    }
  }
}

const canPlay = (cue: Cue) => (isStance(cue.clip) || isGesture(cue.clip)) && timeIn(cue, GESTURE_S) !== null;

function overlayOf({ entity, holds, carries }: Direction, stance: Stance, cue: Cue | undefined): Overlay {
  if (cue && isGesture(cue.clip)) return cue.clip;
  if (stance === 'aim') return 'aim';
  if (stance === 'die' || entity.health === 0 || entity.place === 0) return 'none';
  if (holds) return holds === 'club' ? 'club' : 'aim';
  return carries === 'overhead' ? 'carry' : 'none';
}

/** Bends an arm, with its elbow out and back, to get its hand as near to `target` as it can. Returns where that is. */
function reach(upperArm: THREE.Object3D, forearm: THREE.Object3D, target: Vec3, side: number): THREE.Vector3 {
  const way = new THREE.Vector3(...target).sub(upperArm.position);
  const span = clamp(way.length(), 0.1, BUILD.upperArm + BUILD.forearm - 0.001);
  way.normalize();
  const along = (BUILD.upperArm ** 2 - BUILD.forearm ** 2 + span ** 2) / (2 * span);
  const toElbow = new THREE.Vector3(side * 0.7, -0.6, 0.5)
    .projectOnPlane(way)
    .setLength(Math.sqrt(BUILD.upperArm ** 2 - along ** 2))
    .addScaledVector(way, along);
  const hand = way.multiplyScalar(span).add(upperArm.position);
  forearm.position.addVectors(upperArm.position, toElbow);
  upperArm.quaternion.setFromUnitVectors(DOWN, toElbow.normalize());
  forearm.quaternion.setFromUnitVectors(DOWN, hand.clone().sub(forearm.position).normalize());
  return hand;
}
