import type { Rotation, ShownEntity, Vec3, View } from '../../../../client/index.js';
import { add, flat, length, wrapAngle } from '../../../../client/math.js';
import { Paint, type Direction, type Figure } from './figure.js';

const FLASH_S = 0.18;
const WALKING_SPEED = 0.5;
/** Feet this near the map are on it: a capsule rides above a slope, and steps down a stair. */
const GROUND_GAP_M = 0.45;
/** Slower than this upwards or downwards, and for longer than the top of a jump lasts, a person stands on something. */
const LEVEL = { speed: 0.3, seconds: 0.12 };

/** One entity's figure, and what is remembered of that entity from frame to frame. */
export class Actor {
  readonly outline = new Paint();
  /** By the game's time, and a person's over what it stands on. */
  velocity: Vec3 = [0, 0, 0];
  /** Whether the figure was posed and drawn in this frame. */
  shown = false;
  private health: number | undefined;
  private yaw: number | null = null;
  private levelS = Infinity;
  /** The time that the figure has missed while it was out of sight. */
  private missedS = 0;
  private lastPose = '';

  /** `costume` tells what `figure` was built for. */
  constructor(
    public figure: Figure,
    readonly costume: string,
  ) {}

  /** Call in every frame, also out of sight. */
  pass(real: ShownEntity, seconds: number): void {
    const { paint } = this.figure;
    const hurt = seconds > 0 && real.health !== undefined && real.health < (this.health ?? 0);
    paint.flash = hurt ? 1 : Math.max(0, paint.flash - seconds / FLASH_S);
    this.health = real.health;
    this.levelS = Math.abs(this.velocity[1]) < LEVEL.speed ? this.levelS + seconds : 0;
    this.missedS += seconds;
    this.shown = false;
  }

  isAirborne({ position }: ShownEntity, view: View): boolean {
    if (this.levelS > LEVEL.seconds) return false;
    return !view.raycastMap({ origin: add(position, [0, GROUND_GAP_M, 0]), direction: [0, -1, 0] }, 2 * GROUND_GAP_M);
  }

  /** The way that it last walked. A crate that turned whenever its player looked round would give itself away. */
  restingRotation({ rotation: [yaw] }: ShownEntity, seconds: number): Rotation {
    this.yaw ??= yaw;
    if (length(flat(this.velocity)) > WALKING_SPEED) this.yaw += wrapAngle(yaw - this.yaw) * Math.min(1, seconds * 12);
    return [this.yaw, 0, 0];
  }

  /** Whether it is to show something else than in the last frame that it was drawn in. */
  changes({ stance, cues, holds, carries }: Omit<Direction, 'seconds'>): boolean {
    const [before, now] = [this.lastPose, [stance, holds, carries, ...cues.map(({ clip }) => clip)].join()];
    this.lastPose = now;
    return before !== '' && before !== now;
  }

  act(direction: Omit<Direction, 'seconds'>): void {
    this.figure.act({ ...direction, seconds: this.missedS });
    this.figure.root.updateMatrixWorld();
    this.missedS = 0;
    this.shown = true;
  }
}
