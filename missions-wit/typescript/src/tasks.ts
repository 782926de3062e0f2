import { mismatch } from './check.js';
import { Events } from './events.js';
import { Race } from './race.js';
import { enterScope, roundScope, Scope } from './scope.js';
import { ticksAfter } from './timer.js';
import { Sleep, Watch } from './waits.js';

/**
 * An `async` function that runs on the mission's time, until it returns or is cancelled, or the round ends.
 *
 * @group tasks
 * @hideconstructor
 */
export class Task {
  readonly #scope = new Scope(roundScope);
  #hasReturned = false;

  constructor(script: () => Promise<unknown>) {
    if (typeof script !== 'function') throw mismatch(script, 'script', 'an async function');
    const outer = enterScope(this.#scope);
    try {
      void Promise.resolve(script()).then(() => (this.#hasReturned = true));
    } finally {
      enterScope(outer);
    }
  }

  get isRunning(): boolean {
    return !this.#hasReturned && !this.#scope.isCancelled;
  }

  /** It never gets past its `await`, not even to a `finally`. The tasks that it started go on. */
  cancel(): void {
    this.#scope.cancel();
  }
}

/**
 * The part of `Run` that starts tasks and waits. A wait ends at the start of a tick, whose events can then be read.
 *
 * @example
 * ```ts
 * // In `roundStart`:
 * run.start(async () => {
 *   const lever = run.spawnProp('crate', run.marker('lever'));
 *   lever.setUsable('Pull');
 *   await run.next(() => run.used(lever));
 *
 *   const exit = run.zone('exit');
 *   const escapee = await run.race(run.next(() => exit.seats()[0]), run.sleep(30));
 *   if (escapee) run.complete();
 *   else run.fail('Too slow');
 * });
 * ```
 * @group tasks
 * @hideconstructor
 */
export class Tasks extends Events {
  /** Runs `script` at once, up to its first `await`. If it throws, the run ends as an error. */
  start(script: () => Promise<unknown>): Task {
    return new Task(script);
  }

  /** Waits for as long as a `Timer` would, and at least until the next tick. */
  sleep(seconds: number): Promise<void> {
    return asPromise(new Sleep(ticksAfter(seconds)));
  }

  /** Waits until `condition` holds. It is asked now, and then in each tick. */
  until(condition: () => boolean): Promise<void> {
    if (condition()) return Promise.resolve();
    return asPromise(new Watch(condition));
  }

  /** Waits for `look` to give something other than `undefined`. It is asked in each tick, from the next one on. */
  next<T>(look: () => T | undefined): Promise<T> {
    if (typeof look !== 'function') throw mismatch(look, 'look', 'a function');
    let found: T | undefined;
    return asPromise(
      new Watch(
        () => (found = look()) !== undefined,
        () => found,
      ),
    );
  }

  /**
   * Waits for the first of some waits, or calls of `async` functions. Unlike `Promise.race` it cancels the others,
   * unless something else awaits them. In a tie, `until` and `next` come before `sleep`.
   */
  race<T extends Promise<unknown>[]>(...contenders: T): Promise<Awaited<T[number]>> {
    return asPromise(new Race(contenders));
  }
}

/** The compiler can't see the methods that the class borrows. */
function asPromise<T>(promise: Sleep | Watch | Race): Promise<T> {
  return promise as unknown as Promise<T>;
}
