import type { ShownEntity, Vec3 } from '../../../client/index.js';
import { distance, length, sub } from '../../../client/math.js';
import { cue, from, type Play } from './cue.js';
import type { Surroundings } from './surroundings.js';

/** What a correction of the prediction, or a late state, may add to a frame's way. */
const SLACK_M = 1;
/** Long enough for the velocity of a teleport to have passed through the view. */
const SETTLING_S = 0.25;
const PAD_REACH_M = 45;

/** One entity's way from frame to frame. It tells a real change of velocity from one of being put somewhere. */
export class Travel {
  velocity: Vec3;
  /** The velocity of the frame before. */
  before: Vec3;

  private position: Vec3;
  private quietS = SETTLING_S;

  constructor(entity: ShownEntity, around: Surroundings) {
    this.position = entity.position;
    this.velocity = this.before = around.inGameTime(entity.velocity);
  }

  get change(): Vec3 {
    return sub(this.velocity, this.before);
  }

  /** False just after a teleport, or after `rest`: what its velocity does then makes no sound. */
  get counts(): boolean {
    return this.quietS <= 0;
  }

  /** Call once a frame. Plays the sound of a jump pad, which is the same for people, cars and props. */
  advance(entity: ShownEntity, around: Surroundings, play: Play): void {
    this.before = this.velocity;
    this.velocity = around.inGameTime(entity.velocity);
    const fastest = Math.max(length(this.before), length(this.velocity));
    const wasPut = distance(entity.position, this.position) > 1.5 * fastest * around.seconds + SLACK_M;
    this.position = entity.position;
    this.quietS = wasPut ? SETTLING_S : this.quietS - around.wallSeconds;
    if (!this.counts || !around.isThrownByPad(entity, this.velocity, this.change)) return;
    const place = from(entity.position, PAD_REACH_M, entity.id);
    play(cue('jump', { ...place, pitch: 0.65, volume: 1.6 }));
    play(cue('whoosh', place));
    this.rest();
  }

  /** One event is often spread over two states, and must sound once. */
  rest(seconds = SETTLING_S): void {
    this.quietS = seconds;
  }
}
