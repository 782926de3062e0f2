import {
  distance,
  lookAlong,
  type Ability,
  type Client,
  type Look,
  type ShownEntity,
  type View,
} from '../../client/index.js';
import { sub } from '../../client/math.js';
import { aheadOfCar, aimAhead, type Aim } from './camera/aim.js';
import type { Director } from './camera/director.js';
import type { ScreenPoint } from './camera/pose.js';
import { ScreenSteering, type Steering } from './camera/screen-steering.js';
import type { Reading } from './input/controls.js';
import { isFrozen, meansOf, NO_MEANS } from './input/means.js';

/** A pawn that is this far from where it was a frame ago was put there. */
const RESPAWN_M = 15;
/** A spawn that shows within this many ticks of a turn is the one that the turn was for. */
const SAME_SPAWN_TICKS = 30;

/** Turns what the player's hands do, and where the camera looks, into the client's input. */
export class Pilot {
  /** The look that the player fires along, while it does. */
  firing: Look | null = null;
  means = NO_MEANS;
  /** Null while the player has no pawn to aim with. */
  private aim: Aim | null = null;
  private readonly onScreen = new ScreenSteering();
  private pawn: ShownEntity | null = null;
  private spawnedInRound: number | undefined;
  /** Until the first pawn has come, an input would turn it away from where its spawn point faces. */
  private started = false;
  /** The way that the mission last faced the pawn, until the views have caught up with that. */
  private turn: { yaw: number; tick: number | null } | null = null;

  constructor(
    private readonly client: Client,
    private readonly director: Director,
  ) {
    client.on('turn', ({ yaw }) => {
      this.turn = { yaw, tick: null };
      this.face(yaw);
    });
    client.on('state', ({ tick }) => {
      if (this.turn) this.turn.tick ??= tick;
    });
  }

  /** What is under the crosshair. */
  get target(): ShownEntity | null {
    return this.aim?.target ?? null;
  }

  get crosshair(): ScreenPoint | null {
    const { points, pings, posture } = this.means;
    const hasUse = posture === 'driving' ? this.firing !== null : this.hasSomethingToAim() || pings;
    return this.director.cutscene || (points && !hasUse) ? null : (this.aim?.crosshair ?? null);
  }

  /** Call before the camera moves. */
  observe(view: View): void {
    const { pawn } = view;
    this.means = meansOf(this.client, view, this.director);
    if (pawn && this.hasSpawned(pawn)) {
      this.face(this.turn?.yaw ?? this.spawnYaw(pawn, view));
      this.spawnedInRound = this.client.phase?.round;
    }
    if (view.tick > (this.turn?.tick ?? Infinity) + SAME_SPAWN_TICKS) this.turn = null;
    this.pawn = pawn;
    this.started ||= pawn !== null || view.watching !== null;
  }

  /** Call after the camera has moved. */
  steer(reading: Reading, view: View): void {
    const { move, fire, abilities } = reading;
    const { pawn } = view;
    const steering = pawn && !view.watching ? this.steering(reading, view, pawn) : null;
    const facing = steering?.facing ?? this.director.look;
    const aimed = steering?.aim.look ?? facing;
    const alive = pawn !== null && pawn.health !== 0;
    const { state, status, show } = this.client;
    const free = alive && state?.own.held === false && status.is === 'connected' && show.rate > 0;
    this.aim = steering?.aim ?? null;
    this.firing = fire && free && !isFrozen(view) ? aimed : null;
    const casting = this.means.abilities.some((ability) => abilities.includes(ability.name) && isAimed(ability));
    // Only what is aimed needs the converted look. Walking along it would veer whenever the crosshair crossed an edge.
    const look = this.firing ?? (casting ? aimed : facing);
    const walks = steering !== null && this.means.posture !== 'driving';
    const heading = walks ? keepHeading(move, steering.forwardYaw, look[0]) : move;
    if (this.started) this.client.setInput({ ...reading, move: heading, look });
  }

  /** Points out to the team what the player aims at. */
  ping(view: View): void {
    const aim = this.means.posture === 'driving' && view.you ? aheadOfCar(view, view.you) : this.aim;
    if (aim) this.client.ping(aim.place, aim.target?.id ?? null);
  }

  private steering(reading: Reading, view: View, pawn: ShownEntity): Steering {
    const { pose, aspect, look, points } = this.director;
    if (points) return this.onScreen.steer(reading, { view, pawn, pose, aspect, aims: this.hasSomethingToAim() });
    this.onScreen.face(look[0]);
    return { aim: aimAhead(view, pawn, pose), facing: look, forwardYaw: look[0] };
  }

  private hasSomethingToAim(): boolean {
    return this.means.weapons > 0 || this.means.abilities.some(isAimed);
  }

  private face(yaw: number): void {
    this.director.face(yaw);
    this.onScreen.face(yaw);
  }

  private hasSpawned(pawn: ShownEntity): boolean {
    const before = this.pawn;
    if (pawn.id !== before?.id || (before.health === 0 && pawn.health !== 0)) return true;
    // Within a round it is the mission that moves a pawn, and since simulation 2 that also says which way it faces.
    const isPlaced =
      this.client.phase?.round === this.spawnedInRound && (this.client.welcome?.scene.simulation ?? 1) > 1;
    return !isPlaced && distance(pawn.position, before.position) > RESPAWN_M;
  }

  /** Unless it is turned, a later pawn faces wherever the player last looked, which may be a wall. The objective is a better start. */
  private spawnYaw(pawn: ShownEntity, view: View): number {
    const car = view.entity(pawn.parent);
    const goal = this.client.hud.markers[0]?.position;
    if (car) return car.rotation[0];
    if (!this.started) return this.client.state?.entities.find(({ id }) => id === pawn.id)?.rotation[0] ?? 0;
    return lookAlong(sub(goal ?? [0, 0, 0], pawn.position))[0];
  }
}

/** One that pushes goes the way that the camera faces. */
const isAimed = ({ reach, push }: Ability) => reach > 0 && push.every((speed) => speed === 0);

/** The move that goes, for one who faces `sentYaw`, where `move` goes for one who faces `cameraYaw`. */
function keepHeading([right, forward]: Reading['move'], cameraYaw: number, sentYaw: number): Reading['move'] {
  if (cameraYaw === sentYaw) return [right, forward];
  // Each axis is cut at 1 on the wire, which would bend a turned diagonal.
  const shorten = Math.max(1, Math.hypot(right, forward));
  const [sin, cos] = [Math.sin(cameraYaw - sentYaw) / shorten, Math.cos(cameraYaw - sentYaw) / shorten];
  return [right * cos - forward * sin, right * sin + forward * cos];
}
