import type { PerspectiveCamera } from 'three';
import {
  directionOf,
  type Camera,
  type Client,
  type Look,
  type ShownEntity,
  type Vec3,
  type View,
} from '../../../client/index.js';
import { addScaled, clamp, distance, wrapAngle } from '../../../client/math.js';
import { ChaseCamera, type ChaseStyle } from './chase-camera.js';
import { alongPath } from './cutscene.js';
import { Orbit } from './orbit.js';
import { PlacedCamera } from './placed-camera.js';
import { fovFor, lookingAt, USUAL_FOV, WIDEST_FOV, type Pose } from './pose.js';
import { Shake } from './shake.js';
import { headOf, isCar, personOf, subjectOf, type Take } from './take.js';
import { Transition } from './transition.js';

/** Nearer to the subject's head than this, it would fill the picture. */
const INSIDE_M = 1.05;
const DRIFT = { radiansPerSecond: 0.05, pitch: -0.6, distanceM: [20, 110] } as const;

export interface Overview {
  center: Vec3;
  radius: number;
}

/** A pose, and a name that changes when it is another camera's. */
interface Shot {
  name: string;
  pose: Pose;
}

/** Chooses the camera that the mission asks for, or else the usual one, and moves three.js's camera to it. */
export class Director {
  /** The camera that the player steers and aims by. A cutscene, a change of camera or a shake leaves it alone. */
  pose: Pose = { position: [0, 0, 0], look: [0, 0], fov: USUAL_FOV, focus: 0 };
  /** The one in the picture. */
  shown = this.pose;
  subject: ShownEntity | null = null;
  /** Whether the mission has placed the camera, so that the player points on the screen instead of turning it. */
  points = false;
  cutscene = false;
  /** The entity not to draw, because the camera is in it. */
  inside: number | null = null;
  /** Whether the picture is from the eyes of a person on foot. */
  firstPerson = false;

  private readonly chase = new ChaseCamera();
  private readonly placed = new PlacedCamera();
  private readonly orbit = new Orbit();
  private readonly transition = new Transition();
  private readonly shake = new Shake();
  private readonly usualNear: number;
  private driftYaw = 0;
  private watches = false;
  /** When the cutscene began that the player skipped. */
  private skippedTick: number | null = null;

  constructor(
    private readonly client: Pick<Client, 'show' | 'on'>,
    private readonly camera: PerspectiveCamera,
  ) {
    this.usualNear = camera.near;
    client.on('moments', ({ moments }) => {
      for (const moment of moments) if (moment.kind === 'shake') this.shake.add(moment.strength, moment.seconds);
    });
    client.on('state', ({ blasts = [] }) => {
      for (const blast of blasts) this.shake.feel(blast, this.subject?.position ?? this.shown.position);
    });
  }

  get aspect(): number {
    return this.camera.aspect;
  }

  /** Where the player's own camera looks, also between frames. */
  get look(): Look {
    return this.chase.look;
  }

  /** Sounds are heard from the player, however far off its camera is, with left and right as on the screen. */
  get listener(): { position: Vec3; yaw: number } {
    const { position, look, focus } = this.shown;
    const isOnPlayer = this.subject !== null && !this.cutscene;
    return { position: isOnPlayer ? addScaled(position, directionOf(look), focus) : position, yaw: look[0] };
  }

  turn(by: Look): void {
    const isReplay = this.client.show.playback !== null;
    if (this.subject && !this.points && !this.cutscene) this.chase.turn(by);
    else if (isReplay || (this.watches && !this.cutscene)) this.orbit.turn(by);
  }

  face(yaw: number): void {
    this.chase.face(yaw);
  }

  skipCutscene(): void {
    this.skippedTick = this.client.show.cutscene?.sinceTick ?? null;
  }

  update(view: View, seconds: number, overview: Overview): void {
    const playedSeconds = seconds * Math.min(1, this.client.show.rate);
    const take: Take = { view, aspect: this.aspect, seconds, playedSeconds };
    const subject = (this.subject = subjectOf(view));
    const asked = this.client.show.camera?.camera;
    const style = chaseStyle(asked, view);
    const own = this.ownShot(asked, style, take) ?? this.drift(overview, take);
    const cutscene = this.cutsceneShot(take);
    this.pose = own.pose;
    this.cutscene = cutscene !== null;
    this.watches = view.watching !== null;

    const { name, pose } = cutscene ?? own;
    if (subject && !this.points && !cutscene) this.orbit.reset();
    this.shown = this.transition.show(name, this.orbit.apply(pose, take), seconds);
    const isNear = subject !== null && distance(this.shown.position, headOf(subject, view)) < INSIDE_M;
    const isOnBonnet = style.firstPerson === true && subject !== null && isCar(subject, view);
    this.inside = isNear && !isOnBonnet ? subject.id : null;
    this.firstPerson = style.firstPerson === true && this.inside !== null && !cutscene;
    this.moveCamera(take);
  }

  private ownShot(asked: Camera | undefined, style: ChaseStyle, take: Take): Shot | null {
    const { subject } = this;
    const placed = this.placed.update(asked, subject, take);
    // When the player's own camera comes back, it is behind the player.
    if (subject && placed) this.chase.face(subject.rotation[0]);
    const chased = subject && this.chase.update(subject, style, take);
    this.points = placed !== null;
    if (placed) return { name: JSON.stringify(asked), pose: placed };
    return chased && { name: `chase ${style.firstPerson} ${style.distance}`, pose: chased };
  }

  private cutsceneShot({ view, aspect }: Take): Shot | null {
    const { show } = this.client;
    const { cutscene } = show;
    if (!cutscene || cutscene.sinceTick === this.skippedTick) return null;
    const now = alongPath(cutscene.path, show.ageOf(cutscene, view.tick));
    const pose = now && lookingAt(now.position, now.target, fovFor(aspect, USUAL_FOV, WIDEST_FOV));
    return pose && { name: `cutscene ${cutscene.sinceTick}`, pose };
  }

  /** With nobody to follow, it drifts round the map. */
  private drift({ center, radius }: Overview, { aspect, playedSeconds }: Take): Shot {
    this.driftYaw = wrapAngle(this.driftYaw + playedSeconds * DRIFT.radiansPerSecond);
    const look: Look = [this.driftYaw, DRIFT.pitch];
    const focus = clamp(radius * 0.9, ...DRIFT.distanceM);
    const position = addScaled(center, directionOf(look), -focus);
    return { name: 'drift', pose: { position, look, fov: fovFor(aspect), focus } };
  }

  private moveCamera({ playedSeconds }: Take): void {
    const { camera } = this;
    const { position, look, fov, cutaway = 0 } = this.shown;
    const [yaw, pitch, roll] = this.shake.update(playedSeconds);
    camera.position.set(...position);
    camera.rotation.set(look[1] + pitch, look[0] + yaw, roll, 'YXZ');
    camera.fov = fov;
    camera.near = Math.max(this.usualNear, cutaway);
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
  }
}

function chaseStyle(asked: Camera | undefined, view: View): ChaseStyle {
  if (asked?.mode === 'overShoulder') return { distance: asked.distance };
  // The dead see themselves fall.
  if (asked?.mode === 'firstPerson' && personOf(view)?.health !== 0) return { firstPerson: true };
  const target = asked?.mode === 'tracking' ? view.entity(asked.entity) : null;
  const isOwn = target === subjectOf(view) || target === personOf(view);
  return target && !isOwn ? { tracked: view.centerOf(target) } : {};
}
