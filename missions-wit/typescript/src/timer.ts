import { mismatch } from './check.js';
import { ticks } from './host/run.js';

export const TICKS_PER_SECOND = 60;

/**
 * Counts the mission's time, which stands still between rounds and while nobody is connected.
 *
 * @example
 * ```ts
 * // In `roundStart`: a wave after 5 s, and then one in every 20.
 * const waves = Timer.after(5).thenEvery(20);
 *
 * // In `tick`:
 * if (waves.rings()) {
 *   const enemy = run.spawnPerson('enemy', run.marker('gate'));
 *   enemy.setSide('hostile');
 *   enemy.hunt();
 * }
 * ```
 * @group timers
 */
export class Timer {
  private constructor(
    private due: number,
    private readonly period = Infinity,
  ) {}

  /** It rings once. */
  static after(seconds: number): Timer {
    return new Timer(ticksAfter(seconds));
  }

  /** It rings again and again, first after `seconds`. */
  static every(seconds: number): Timer {
    return Timer.after(seconds).thenEvery(seconds);
  }

  static never(): Timer {
    return new Timer(Infinity);
  }

  /** A timer that also rings again and again after the first time. */
  thenEvery(seconds: number): Timer {
    return new Timer(this.due, Math.max(ticksIn(seconds), 1));
  }

  /** True once each time that it comes due. */
  rings(): boolean {
    if (this.due === Infinity || this.due > ticks()) return false;
    this.due += this.period;
    return true;
  }

  /** Nothing if it won't ring again. */
  get secondsLeft(): number | undefined {
    return this.due === Infinity ? undefined : Math.max(this.due - ticks(), 0) / TICKS_PER_SECOND;
  }
}

export function ticksAfter(seconds: number): number {
  return ticks() + ticksIn(seconds);
}

function ticksIn(seconds: number): number {
  const count = Math.round(seconds * TICKS_PER_SECOND);
  if (Number.isNaN(count)) throw mismatch(seconds, 'seconds', 'a number');
  return Math.max(count, 0);
}
