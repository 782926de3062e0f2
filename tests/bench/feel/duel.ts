/** The two players of a measurement of aim. Call each one's `input` once a frame. */

import { distance, lookAlong, type Input, type Vec3, type View } from '../../../host/web/src/client/index.js';
import { sub } from '../../../host/web/src/client/math.js';
import type { ShownEntity } from '../../../host/web/src/client/timeline.js';

const RANGE_M = 10;
const BETWEEN_SHOTS_S = 0.55;
/** The share of its top speed at which a target counts as running. */
const RUNNING = 0.9;

/** Runs across the line of fire, and turns back every second or two. */
export class Runner {
  private side = 1;
  private turnAt = 0;

  constructor(private readonly random: () => number) {}

  input(elapsedS: number, self: Vec3, shooter: Vec3): Partial<Input> {
    if (elapsedS >= this.turnAt) [this.side, this.turnAt] = [-this.side, elapsedS + 1 + this.random()];
    return { look: lookAlong(sub(shooter, self)), move: [this.side, (distance(self, shooter) - RANGE_M) / 4] };
  }
}

/** Fires single shots at the middle of a running target, where the view has it. */
export class Shooter {
  private fireAt = 0;

  input(elapsedS: number, view: View, target: ShownEntity): Partial<Input> {
    const kind = view.kindOf(target);
    const running = kind?.is === 'person' && Math.hypot(...target.velocity) > RUNNING * kind.speed;
    const isFar = view.you !== null && distance(target.position, view.you.position) > 0.7 * RANGE_M;
    const fire = running && isFar && elapsedS >= this.fireAt && view.canSee(target);
    if (fire) this.fireAt = elapsedS + BETWEEN_SHOTS_S;
    return { look: view.lookAt(view.centerOf(target)) ?? [0, 0], fire };
  }
}
