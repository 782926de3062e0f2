import * as THREE from 'three';
import { directionOf, type Movement } from '../../../../client/index.js';
import { approach, rightOf } from '../../../../client/math.js';
import { WRECK_BRIGHTNESS } from '../figures/car-figure.js';
import { shine } from '../figures/car-lights.js';
import { orient, Paint, SEATED_HEIGHT_M, SEATED_SCALE, type Direction, type Figure } from '../figures/figure.js';
import { gaitOf } from '../figures/stance.js';
import { WeaponPart } from '../figures/weapon.js';
import { Wheels } from '../figures/wheels.js';
import { Animator } from './animator.js';
import { ClipChooser, type Choice } from './clip-chooser.js';
import { Bender } from './limbs.js';
import type { Model } from './model.js';

const { damp } = THREE.MathUtils;

/** Without a clip for it, a model that crouches is squashed by this share of its height. */
const CROUCH_SQUASH = 0.34;
/** A model that topples is lifted by this share of its height, or half of it would lie under the ground. */
const LYING_LIFT = 0.08;
/** The height of the person that weapons are drawn for. */
const USUAL_HEIGHT_M = 1.8;
/** Of the hands that are seen in the first person. */
const GLOVES = '#4a5162';

/** One of the mission's own models. It plays its clips, and makes up for those that it lacks. */
export class ModelFigure implements Figure {
  readonly root = new THREE.Group();
  readonly paint = new Paint();
  /** Topples, squashes and seats the model as a whole. */
  private readonly body = new THREE.Group();
  private readonly weapon = new WeaponPart();
  private readonly bender = new Bender();
  private readonly animator: Animator;
  private readonly chooser: ClipChooser;
  private readonly wheels: Wheels;
  private readonly hand: THREE.Object3D | undefined;
  private readonly leftHand: THREE.Object3D | undefined;
  private readonly arm: THREE.Object3D | undefined;
  private readonly thighs: THREE.Object3D[];
  private toppled: number | null = null;
  private squash = 0;
  private twist = 0;
  private waddle = 0;
  private armRaised = 0;

  constructor(
    private readonly model: Model,
    private readonly movement: Movement,
  ) {
    const { puppet, holder } = model.copy();
    const { hand, freeHand, arm, thighs } = model.limbs;
    this.animator = new Animator(puppet);
    this.chooser = new ClipChooser(model);
    this.hand = hand && puppet.own(hand);
    this.leftHand = freeHand && puppet.own(freeHand);
    this.arm = arm && puppet.own(arm);
    this.thighs = thighs.map((thigh) => puppet.own(thigh));
    this.paint.second.set(GLOVES);
    const wheels = model.wheels.map(({ pivot, radius, steers }) => {
      return { node: puppet.own(pivot), radius: -radius * model.scale, steers };
    });
    this.wheels = new Wheels(wheels, model.kind.size[2] * movement.wheelbaseShare);
    this.root.add(this.body.add(holder), this.weapon);
  }

  get radius(): number {
    return this.model.radius;
  }

  act(direction: Direction): void {
    const { entity, seconds } = direction;
    const { kind, hasTeamColor } = this.model;
    const choice = this.chooser.choose(direction);
    this.bender.undo();
    this.animator.play(choice.clip, choice.time, direction.stance === 'sit' ? Infinity : seconds);
    if (kind.is === 'person') {
      this.carry(direction, choice);
      this.wield(direction, choice);
    } else if (kind.is === 'car') {
      this.wheels.turn(entity, seconds);
      this.paint.brightness = entity.health === 0 ? WRECK_BRIGHTNESS : 1;
      shine(this.root, kind.size, kind.size[1] / 2 + this.movement.rideHeight, direction);
    }
    this.paint.wash = Number(this.paint.tinted && !hasTeamColor);
  }

  strike(): void {
    this.weapon.blow = 1;
    this.chooser.strike();
  }

  muzzle(): THREE.Vector3 | null {
    return this.weapon.muzzle();
  }

  freeHand(): THREE.Vector3 | null {
    return this.leftHand?.getWorldPosition(new THREE.Vector3()) ?? null;
  }

  /** Does with the whole body what the clip doesn't. */
  private carry({ entity, seconds, stance }: Direction, { clip, wanted, shown }: Choice): void {
    const { body, model } = this;
    const gait = gaitOf(entity);
    const lacks = (...purposes: Choice['wanted'][]) => Number(!shown && purposes.includes(wanted));
    this.toppled = approach(this.toppled ?? lacks('die'), lacks('die'), seconds * 3);
    this.squash = approach(this.squash, lacks('crouch', 'sneak') * CROUCH_SQUASH, seconds * 3);
    this.twist = damp(this.twist, stance === 'die' ? 0 : gait.twist, 10, seconds);
    const waddles = clip === null && gait.speed !== 0 && stance !== 'jump';
    this.waddle = waddles ? this.waddle + Math.sqrt(Math.abs(gait.speed)) * 5 * seconds : 0;

    orient(body, [this.twist, (this.toppled ** 2 * Math.PI) / 2, 0.07 * Math.sin(this.waddle)]);
    body.position.y = model.kind.size[1] * (0.04 * Math.abs(Math.sin(this.waddle)) + LYING_LIFT * this.toppled);
    body.scale.set(1, 1 - this.squash, 1);
    // Standing, it would stick out of the car's floor or its roof.
    body.visible = stance !== 'sit' || shown || this.thighs.length === 2;
    if (stance !== 'sit') return;

    body.scale.setScalar(SEATED_SCALE);
    body.position.y = SEATED_HEIGHT_M - SEATED_SCALE * (model.sittingHeight ?? model.kind.size[1]);
    const raised = new THREE.Quaternion().setFromAxisAngle(
      new THREE.Vector3(...rightOf(entity.rotation[0])),
      Math.PI / 2,
    );
    if (!shown) for (const thigh of this.thighs) this.bender.turn(thigh, raised);
  }

  /** The weapon goes where the hand is, and points where the person aims: a bone's own axes differ from rig to rig. */
  private wield({ entity, seconds, holds }: Direction, { wanted, shown }: Choice): void {
    const { hand, arm, weapon } = this;
    const isFree = wanted !== null && entity.health !== 0 && entity.place !== 0 && this.body.visible;
    weapon.hold(hand && isFree ? holds : null, seconds);
    if (!hand) return;
    const [yaw, pitch] = entity.rotation;
    const hasOwnPose = shown && (wanted === 'aim' || wanted === 'strike');
    const raised = holds === 'club' ? weapon.swing : Number(weapon.shape !== undefined);
    this.armRaised = damp(this.armRaised, hasOwnPose ? 0 : raised, 20, seconds);
    if (arm && this.armRaised > 0.01) {
      const reach = hand.getWorldPosition(new THREE.Vector3()).sub(arm.getWorldPosition(new THREE.Vector3()));
      const aim = new THREE.Vector3(...directionOf([yaw, pitch - 0.25]));
      const turn = new THREE.Quaternion().setFromUnitVectors(reach.normalize(), aim);
      this.bender.turn(arm, new THREE.Quaternion().slerp(turn, this.armRaised));
    }
    if (!weapon.shape) return;
    weapon.position.copy(this.root.worldToLocal(hand.getWorldPosition(new THREE.Vector3())));
    weapon.scale.setScalar((this.model.kind.size[1] / USUAL_HEIGHT_M) * this.body.scale.x);
    orient(weapon, holds === 'club' ? [0.5 * weapon.swing, 1 - weapon.swing, 0] : [0, pitch + 0.15 * weapon.recoil, 0]);
  }
}
