// What tasks are waiting for, which each tick looks at in turn.

import { ticks } from './host/run.js';
import { MissionPromise, runCallbacks } from './promise.js';

/** Cancelled sleeps are swept out when there are this many more sleeps than twice those that the last sweep left. */
const SPARE_SLEEPS = 32;

let watches: Watch[] = [];
/** The soonest first, so that a tick looks at none but those that are due. */
let sleeps: Sleep[] = [];
let sweepAt = SPARE_SLEEPS;

export class Sleep extends MissionPromise {
  declare readonly dueTick: number;

  constructor(dueTick: number) {
    super();
    this.dueTick = dueTick;
    if (sleeps.length >= sweepAt) {
      sleeps = sleeps.filter((sleep) => !sleep.isCancelled);
      sweepAt = 2 * sleeps.length + SPARE_SLEEPS;
    }
    sleeps.splice(countDueBy(dueTick), 0, this);
  }

  wake(): void {
    this.settle('fulfilled', undefined);
  }
}

export class Watch extends MissionPromise {
  declare private readonly condition: () => boolean;
  declare private readonly result?: () => unknown;

  constructor(condition: () => boolean, result?: () => unknown) {
    super();
    this.condition = condition;
    if (result) this.result = result;
    watches.push(this);
  }

  wakes(): boolean {
    try {
      if (!this.condition()) return false;
      this.settle('fulfilled', this.result?.());
    } catch (thrown) {
      this.settle('rejected', thrown);
    }
    return true;
  }
}

export function wakeTasks(): void {
  if (watches.length === 0 && sleeps.length === 0) return;
  // Those that are added from here on are first looked at in the next tick.
  const dueSleeps = sleeps.splice(0, countDueBy(ticks()));
  const earlier = watches;
  watches = [];
  // Callbacks run after each, so that the next sees what that task did, and a race is over before its losers look.
  for (const watch of earlier) {
    if (watch.isCancelled) continue;
    if (watch.wakes()) runCallbacks();
    else watches.push(watch);
  }
  for (const sleep of dueSleeps) {
    if (sleep.isCancelled) continue;
    sleep.wake();
    runCallbacks();
  }
}

function countDueBy(tick: number): number {
  let low = 0;
  let high = sleeps.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sleeps[middle] as Sleep).dueTick <= tick) low = middle + 1;
    else high = middle;
  }
  return low;
}
