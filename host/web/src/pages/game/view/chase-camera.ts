import * as THREE from 'three';
import { directionOf, lookAlong, type Look, type ShownEntity, type Vec3, type View } from '../../../client/index.js';
import {
  add,
  addScaled,
  clamp,
  distance,
  length,
  lerp,
  normalize,
  rightOf,
  scale,
  sub,
  wrapAngle,
} from '../../../client/math.js';

const { damp } = THREE.MathUtils;

const PITCH_RANGE = [-1.2, 1.1] as const;
const RESTING_PITCH = { onFoot: -0.1, inCar: -0.2 };
const WALL_GAP_M = 0.3;
/** How long after the player last looked round the camera swings back behind a car. */
const FREE_LOOK_S = 1.2;
/** Aiming at something nearer than this would swing the gun wildly. */
const NEAREST_AIM_M = 1.5;
const AIM_RANGE_M = 200;

/** The third-person camera: over a person's shoulder or behind a car, and never in a wall. */
export class ChaseCamera {
  look: Look = [0, RESTING_PITCH.onFoot];
  /** Whom it follows: a person, or the car that it sits in. */
  subject: ShownEntity | null = null;
  private pivot: Vec3 = [0, 0, 0];
  private boom = 0;
  /** What is left of the jump from the last subject, or up a kerb. */
  private lag: Vec3 = [0, 0, 0];
  private sinceTurnS = Infinity;
  private rush = 0;
  /** The share of its height that the subject has, which is less while it crouches. */
  private stature = 1;

  constructor(private readonly camera: THREE.PerspectiveCamera) {}

  /** The subject, when the camera is pressed so close that it would fill the picture. */
  get inside(): number | null {
    return this.subject && this.boom < 1.3 ? this.subject.id : null;
  }

  turn([yaw, pitch]: Look): void {
    if (yaw === 0 && pitch === 0) return;
    this.look = [wrapAngle(this.look[0] + yaw), clamp(this.look[1] + pitch, ...PITCH_RANGE)];
    this.sinceTurnS = 0;
  }

  face(yaw: number): void {
    this.look = [yaw, RESTING_PITCH.onFoot];
  }

  update(view: View, seconds: number, overview: { center: Vec3; radius: number }): void {
    const person = view.watching ?? view.pawn;
    const subject = view.entity(person?.parent) ?? person ?? view.you;
    this.sinceTurnS += seconds;
    if (subject) this.follow(subject, view, seconds);
    else this.circle(overview, seconds);
    this.subject = subject;
    this.camera.position.set(...addScaled(this.pivot, directionOf(this.look), -this.boom));
    this.camera.rotation.set(this.look[1], this.look[0], 0, 'YXZ');
    // An upright phone needs a taller view to see as far to the sides.
    this.camera.fov = (this.camera.aspect < 1 ? 82 : 60) + this.rush;
    this.camera.updateProjectionMatrix();
    this.camera.updateMatrixWorld();
  }

  /** The look that sends a shot from the pawn's eye to what is under the crosshair, and that thing if it is one. */
  aim(view: View): { look: Look; target: ShownEntity | null } {
    if (!view.pawn || view.watching) return { look: this.look, target: null };
    const direction = directionOf(this.look);
    // From the pivot, so that nothing between the camera and the player is aimed at.
    const hit = view.raycast({ origin: this.pivot, direction }, AIM_RANGE_M);
    // A little way in, so that a shot from the side doesn't merely graze it.
    const reach = hit ? hit.distance + (hit.entity ? 0.15 : 0) : AIM_RANGE_M;
    const point = addScaled(this.pivot, direction, Math.max(NEAREST_AIM_M, reach));
    return { look: lookAlong(sub(point, view.eyeOf(view.pawn))), target: hit?.entity ?? null };
  }

  private follow(subject: ShownEntity, view: View, seconds: number): void {
    const kind = view.kindOf(subject);
    const [, height = 1.8, extent = 4] = kind?.size ?? [];
    const inCar = kind?.is === 'car';
    const steered = subject === view.you || subject.id === view.pawn?.parent;
    if (this.sinceTurnS > FREE_LOOK_S && (inCar ? subject === view.you || !steered : !steered)) {
      this.swingBehind(subject, inCar ? RESTING_PITCH.inCar : RESTING_PITCH.onFoot, seconds);
    }
    this.stature = damp(this.stature, view.heightOf(subject) / height || 1, 10, seconds);
    const head = add(subject.position, [0, inCar ? height / 2 + 0.9 : height * this.stature * 0.98, 0]);
    const shoulder = inCar ? 0 : this.camera.aspect < 1 ? 0.45 : 0.7;
    const pivot = addScaled(head, rightOf(this.look[0]), clearance(view, head, rightOf(this.look[0]), shoulder));
    this.absorbJump(subject, pivot, seconds);
    this.pivot = add(pivot, this.lag);
    const room = clearance(view, this.pivot, scale(directionOf(this.look), -1), inCar ? extent * 1.25 + 2 : 3.7);
    // In at once, so that no wall is ever seen from behind; out gently.
    this.boom = this.subject ? Math.min(room, damp(this.boom, room, 5, seconds)) : room;
    this.rush = damp(this.rush, inCar ? Math.min(14, length(subject.velocity) * 0.45) : 0, 3, seconds);
  }

  private absorbJump(subject: ShownEntity, pivot: Vec3, seconds: number): void {
    const before = this.subject;
    if (!before || distance(before.position, subject.position) > 12) this.lag = [0, 0, 0];
    else if (before.id !== subject.id) this.lag = sub(this.pivot, pivot);
    else this.lag[1] = clamp(this.lag[1] + before.position[1] - subject.position[1], -0.6, 0.6);
    this.lag = lerp([0, 0, 0], this.lag, Math.exp(-12 * seconds));
  }

  private swingBehind(subject: ShownEntity, pitch: number, seconds: number): void {
    const yaw = this.look[0] + wrapAngle(subject.rotation[0] - this.look[0]);
    this.look = [damp(this.look[0], yaw, 5, seconds), damp(this.look[1], pitch, 3, seconds)];
  }

  /** With nobody to follow, it drifts round the map. */
  private circle({ center, radius }: { center: Vec3; radius: number }, seconds: number): void {
    this.pivot = center;
    this.boom = clamp(radius * 0.9, 20, 110);
    this.look = [wrapAngle(this.look[0] + seconds * 0.05), -0.6];
  }
}

/** How far the camera can go from `origin`, up to `wanted`. */
function clearance(view: View, origin: Vec3, direction: Vec3, wanted: number): number {
  const hit = view.raycastMap({ origin, direction: normalize(direction) }, wanted + WALL_GAP_M);
  return hit ? Math.max(0, hit.distance - WALL_GAP_M) : wanted;
}
