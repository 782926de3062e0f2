import { MathUtils } from 'three';
import { directionOf, lookAlong, type Look, type ShownEntity, type Vec3 } from '../../../client/index.js';
import {
  add,
  addScaled,
  clamp,
  distance,
  flat,
  length,
  quatOf,
  rightOf,
  rotate,
  scale,
  sub,
  wrapAngle,
} from '../../../client/math.js';
import { Framing } from './framing.js';
import { clearance, fovFor, WIDEST_FOV, type Pose } from './pose.js';
import { FREE_LOOK_S, headOf, isCar, personOf, type Take } from './take.js';

const { damp } = MathUtils;

const PITCH_RANGE = { behind: [-1.2, 1.1], firstPerson: [-1.45, 1.45] } as const;
const RESTING_PITCH = { onFoot: -0.1, inCar: -0.2, firstPerson: 0 };
const ON_FOOT_BOOM_M = 3.7;
const SHOULDER_M = { wide: 0.7, upright: 0.45 };
const FIRST_PERSON_FOV = 70;
/** How quickly the camera swings, per second. Faster follows more closely, and jerks more. */
const SWING = { behind: 5, pitch: 3, tracking: 8, eyes: 20 };
/** Nearer than this, the way to a tracked thing changes too quickly to follow in full. */
const TRACKING_EASES_M = 4;
/** A subject that moves further in a frame was put there. */
const LEAP_M = 12;
/** The most that the camera trails a step up or down by. */
const STEP_LAG_M = { behind: 0.6, firstPerson: 0.25 };
/** Speed widens the view. */
const RUSH = { degreesPerSpeed: 0.45, most: 14 };

/** With none of these, it is the usual camera. */
export interface ChaseStyle {
  firstPerson?: boolean;
  distance?: number;
  /** A place to keep in view. */
  tracked?: Vec3;
}

/** The cameras that the player turns: from its eyes, over its shoulder or behind its car, and never in a wall. */
export class ChaseCamera {
  look: Look = [0, RESTING_PITCH.onFoot];
  private last: { subject: ShownEntity; person: number | undefined; head: Vec3 } | null = null;
  private style: ChaseStyle = {};
  private boom = Infinity;
  /** What is left of the jump from the last subject, up a kerb or into a crouch. */
  private lag: Vec3 = [0, 0, 0];
  private sinceTurnS = Infinity;
  private rush = 0;
  private readonly framing = new Framing();

  turn([yaw, pitch]: Look): void {
    if (yaw === 0 && pitch === 0) return;
    this.look = [wrapAngle(this.look[0] + yaw), this.look[1] + pitch];
    this.limitPitch();
    this.sinceTurnS = 0;
  }

  face(yaw: number): void {
    this.look = [yaw, this.style.firstPerson ? RESTING_PITCH.firstPerson : RESTING_PITCH.onFoot];
  }

  update(subject: ShownEntity, style: ChaseStyle, take: Take): Pose {
    const { view, seconds } = take;
    if (style.firstPerson !== this.style.firstPerson || style.distance !== this.style.distance) this.boom = Infinity;
    this.style = style;
    this.sinceTurnS += take.playedSeconds;
    this.limitPitch();
    this.swing(subject, take);

    const head = headOf(subject, view);
    this.absorbJump(subject, head, seconds);
    const speed = isCar(subject, view) ? length(subject.velocity) : 0;
    this.rush = damp(this.rush, Math.min(RUSH.most, speed * RUSH.degreesPerSpeed), 3, take.playedSeconds);
    this.last = { subject, person: personOf(view)?.id, head };
    return style.firstPerson ? this.fromEyes(subject, take) : this.fromBehind(subject, add(head, this.lag), take);
  }

  private limitPitch(): void {
    const [lowest, highest] = PITCH_RANGE[this.style.firstPerson ? 'firstPerson' : 'behind'];
    this.look = [this.look[0], clamp(this.look[1], lowest, highest)];
  }

  /** Turns the camera where the player doesn't: after a car, after someone else, or to what it tracks. */
  private swing(subject: ShownEntity, { view, playedSeconds }: Take): void {
    const { last, style } = this;
    const inCar = isCar(subject, view);
    const isOwn = !view.watching && (subject === view.you || subject.id === view.pawn?.parent);
    const toTracked = style.tracked && flat(sub(style.tracked, subject.position));
    const eyesPitch = inCar ? RESTING_PITCH.firstPerson : subject.rotation[1];
    const pitch = style.firstPerson ? eyesPitch : RESTING_PITCH[inCar ? 'inCar' : 'onFoot'];
    const yaw = toTracked ? lookAlong(toTracked)[0] : subject.rotation[0];

    const isAnother = !last || last.person !== personOf(view)?.id || hasLeapt(last.subject, subject);
    if (isAnother && !isOwn) this.look = [yaw, pitch];
    // A passenger and a walker look where they like.
    const swings = toTracked !== undefined || !isOwn || (inCar && subject === view.you);
    if (!swings || this.sinceTurnS < FREE_LOOK_S) return;
    let rate = style.firstPerson ? SWING.eyes : SWING.behind;
    if (toTracked) rate = SWING.tracking * Math.min(1, length(toTracked) / TRACKING_EASES_M);
    this.look = [
      wrapAngle(damp(this.look[0], this.look[0] + wrapAngle(yaw - this.look[0]), rate, playedSeconds)),
      damp(this.look[1], pitch, style.firstPerson ? SWING.eyes : SWING.pitch, playedSeconds),
    ];
  }

  private absorbJump(subject: ShownEntity, head: Vec3, seconds: number): void {
    const { last } = this;
    const most = STEP_LAG_M[this.style.firstPerson ? 'firstPerson' : 'behind'];
    if (!last || hasLeapt(last.subject, subject)) {
      this.lag = [0, 0, 0];
      this.boom = Infinity;
    } else if (last.subject.id !== subject.id) this.lag = add(this.lag, sub(last.head, head));
    else this.lag[1] = clamp(this.lag[1] + last.head[1] - head[1], -most, most);
    this.lag = scale(this.lag, Math.exp(-12 * seconds));
  }

  /** In a car the camera is over the bonnet, since a model may have no inside. */
  private fromEyes(subject: ShownEntity, { view, aspect }: Take): Pose {
    const [, height = 0, extent = 0] = view.kindOf(subject)?.size ?? [];
    const bonnet = rotate(quatOf(subject.rotation), [0, height / 2 + 0.35, -extent * 0.15]);
    const eyes = isCar(subject, view) ? add(subject.position, bonnet) : view.eyeOf(subject);
    const fov = fovFor(aspect, FIRST_PERSON_FOV, WIDEST_FOV - RUSH.most / 2) + this.rush / 2;
    return { position: add(eyes, this.lag), look: this.look, fov, focus: 0 };
  }

  private fromBehind(subject: ShownEntity, head: Vec3, take: Take): Pose {
    const { view, aspect, seconds } = take;
    const { look, style } = this;
    const inCar = isCar(subject, view);
    const shoulder = inCar ? 0 : SHOULDER_M[aspect < 1 ? 'upright' : 'wide'];
    const pivot = addScaled(head, rightOf(look[0]), clearance(view, head, rightOf(look[0]), shoulder));
    const [, , extent = 4] = view.kindOf(subject)?.size ?? [];
    // A distance that suits a person would put the camera inside a car.
    const asked = style.distance === undefined ? undefined : Math.max(style.distance, inCar ? extent * 0.75 : 0);
    const wanted = asked ?? (inCar ? extent * 1.25 + 2 : ON_FOOT_BOOM_M);
    const back = scale(directionOf(look), -1);
    const room = clearance(view, pivot, back, wanted);
    // In at once, so that no wall is ever seen from behind; out gently.
    this.boom = this.boom >= room ? room : damp(this.boom, room, 5, seconds);

    const position = addScaled(pivot, back, this.boom);
    const pose = { position, look, fov: fovFor(aspect) + this.rush, focus: this.boom };
    const tracked = this.sinceTurnS < FREE_LOOK_S ? undefined : style.tracked;
    return this.framing.fit(pose, subject.position, tracked, seconds);
  }
}

const hasLeapt = (before: ShownEntity, now: ShownEntity) => distance(before.position, now.position) > LEAP_M;
