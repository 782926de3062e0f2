import type { Vec3 } from '../../../../client/index.js';
import { distance, lerp } from '../../../../client/math.js';

/** As long as any particle lives. */
const KEPT_S = 3.5;
const STEP_S = 1 / 30;
/** What is faster than this, in metres a second, was put there. */
const TELEPORT_SPEED = 120;

/** Where an effect has been of late, so that its smoke and its trail stay behind. */
export class Track {
  /** The oldest first. The last is the present. */
  private points: { time: number; at: Vec3 }[] = [];

  note(time: number, at: Vec3): void {
    // A replay's time goes back a little when it is corrected, and a lot when its viewer seeks.
    while ((this.points.at(-1)?.time ?? -Infinity) >= time) this.points.pop();
    const [before, last] = [this.points.at(-2), this.points.at(-1)];
    if (last && distance(last.at, at) > 1 + TELEPORT_SPEED * (time - last.time)) this.points = [];
    else if (last && before && last.time - before.time < STEP_S) this.points.pop();
    this.points.push({ time, at });
    while ((this.points[1]?.time ?? time) < time - KEPT_S) this.points.shift();
  }

  /** Before all that is known, it was where it was first seen. */
  at(time: number): Vec3 {
    const index = this.points.findLastIndex((point) => point.time <= time);
    const [from, to] = [this.points[index], this.points[index + 1]];
    if (!from || !to) return (from ?? to)?.at ?? [0, 0, 0];
    return lerp(from.at, to.at, (time - from.time) / (to.time - from.time));
  }
}
