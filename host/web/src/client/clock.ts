import { approach, clamp } from './math.js';

export const TICKS_PER_SECOND = 60;
export const TICK_S = 1 / TICKS_PER_SECOND;
const TICKS_PER_STATE = 3;
/** The furthest that the server rewinds a shot. */
const REWIND_TICKS = 15;
/** How far others may be shown ahead of their newest state to keep them within reach of the rewind. */
const MOST_BORROWED_TICKS = 3;
const SAMPLES = 40;
/** A clock catches up by running this much faster or slower, which the eye doesn't notice. */
const SLEW = 0.06;
const JUMP_TICKS = 15;

const ticksOf = (ms: number) => (ms * TICKS_PER_SECOND) / 1000;

/**
 * Maps local milliseconds to the two server times that a player lives in: the past in which others are shown, and the
 * future in which an input sent now will be applied. Both are fractional ticks.
 */
export class Clock {
  /** Each is a server tick less the local time in ticks. */
  private readonly arrivals = new Samples();
  private readonly applications = new Samples();
  private readonly seen = new SlewedOffset();
  private readonly own = new SlewedOffset();

  stateArrived(tick: number, now: number): void {
    this.arrivals.add(tick - ticksOf(now));
    this.aim(now);
  }

  inputApplied(tick: number, sentAt: number, now: number): void {
    // An input sent during one tick is applied in the next, half a tick later on average.
    this.applications.add(tick - ticksOf(sentAt) - 0.5);
    this.aim(now);
    if (this.applications.count === 1) this.own.jump();
  }

  seenTick(now: number): number {
    return ticksOf(now) + this.seen.at(now);
  }

  ownTick(now: number): number {
    return ticksOf(now) + this.own.at(now);
  }

  private aim(now: number): void {
    const own = this.applications.quantile(0.5) ?? this.arrivals.quantile(0.5) ?? 0;
    // Far enough back that nine states in ten arrive before they are needed.
    const smooth = (this.arrivals.quantile(0.1) ?? 0) - TICKS_PER_STATE;
    const rewindable = (this.applications.quantile(0.9) ?? own) + 1 - REWIND_TICKS;
    this.own.aim(own, now);
    this.seen.aim(clamp(rewindable, smooth, smooth + MOST_BORROWED_TICKS), now);
  }
}

class Samples {
  private readonly values: number[] = [];

  get count(): number {
    return this.values.length;
  }

  add(value: number): void {
    if (this.values.push(value) > SAMPLES) this.values.shift();
  }

  quantile(share: number): number | undefined {
    return this.values.toSorted((a, b) => a - b)[Math.floor(share * this.values.length)];
  }
}

/** Follows its goal gradually, so that jitter never shows as a jerk. */
class SlewedOffset {
  private value = 0;
  private goal = 0;
  private updatedAt: number | null = null;

  aim(goal: number, now: number): void {
    const first = this.updatedAt === null;
    this.at(now);
    this.goal = goal;
    if (first || Math.abs(goal - this.value) > JUMP_TICKS) this.jump();
  }

  jump(): void {
    this.value = this.goal;
  }

  at(now: number): number {
    const since = this.updatedAt ?? now;
    this.value = approach(this.value, this.goal, SLEW * ticksOf(Math.max(0, now - since)));
    this.updatedAt = Math.max(now, since);
    return this.value;
  }
}
