// The component's exports: they pass each call of the host on to every listener.

import { explain } from './backtrace.js';
import { mismatch, u32 } from './check.js';
import { installGlobals } from './globals.js';
import { explainTrap } from './host/run.js';
import { checkVerdict } from './host/types.js';
import type { Hook, Mission, Pass } from './mission.js';
import { runCallbacks } from './promise.js';
import { Run, type Shared } from './run.js';
import { cancelRound } from './scope.js';
import { Seat, Team } from './seat.js';
import { type Verdict, verdictToWit } from './verdict.js';
import { wakeTasks } from './waits.js';
import { forgetRecords, whereabouts } from './whereabouts.js';

/** `load` runs the author's module and gives its default export. */
export function exportsFor(load: () => unknown) {
  installGlobals();
  const shared: Shared = { added: [], blamed: [] };
  const run = new Run(shared);
  const listeners: Mission[] = [];
  /** The pass in progress, and how many listeners have finished it. */
  let progress = { hook: '', pass: '', finished: 0 };

  /** An exception that leaves an export makes the engine trap, so it is explained on its way out. */
  function exported<A extends unknown[], R>(call: (...values: A) => R): (...values: A) => R {
    return (...values) => {
      try {
        whereabouts.told = undefined;
        if (shared.added.length > 0) listeners.push(...shared.added.splice(0));
        const answer = call(...values);
        runCallbacks();
        return answer;
      } catch (thrown) {
        explainTrap(explain(thrown));
        throw thrown;
      }
    };
  }

  function tellAll(tell: (listener: Mission) => unknown): void {
    for (const listener of listeners) notAsync(tell(listener));
  }

  /** Asks every listener, and keeps the first verdict. */
  function askAll(ask: (listener: Mission) => Verdict | undefined): unknown {
    let first: Verdict | undefined;
    for (const listener of listeners) {
      const verdict = ask(listener);
      first ??= verdict;
    }
    return first ? checkVerdict(verdictToWit(first)) : null;
  }

  const runtime = {
    start: exported(() => {
      const create = load();
      if (typeof create !== 'function') throw mismatch(create, 'export default', 'made by `mission`');
      run.add(notAsync((create as (run: Run) => Mission)(run)));
      forgetRecords();
    }),

    listen: exported((hook: Hook, pass: Pass) => {
      // A forfeit can cut a pass short, so a different pass starts from the first listener.
      if (hook !== progress.hook || pass !== progress.pass) {
        progress = { hook, pass, finished: 0 };
        if (hook === 'round-start' && pass === 'pre') shared.blamed = [];
        if (hook === 'round-end' && pass === 'pre') cancelRound();
      }
      for (const listener of listeners.slice(progress.finished)) {
        if (listener.listen?.(run, hook, pass) === 'wait') return false;
        if (pass === 'on') notAsync(HOOKS[hook](listener, run));
        progress.finished++;
      }
      return true;
    }),

    restore: exported((checkpoint: Uint8Array | null) => {
      shared.restored = checkpoint ?? undefined;
    }),

    spawned: exported((seat: number) => tellAll((listener) => listener.spawned?.(run, Seat.at(seat)))),

    poll: exported(() => {
      wakeTasks();
      tellAll((listener) => listener.tick?.(run));
      runCallbacks();
      whereabouts.isInRoundOver = true;
      const verdict = askAll((listener) => listener.roundOver?.(run));
      whereabouts.isInRoundOver = false;
      return verdict;
    }),

    gameOver: exported(() => askAll((listener) => listener.gameOver?.(run))),
  };

  let gone: Seat[] = [];
  const roster = {
    openSeats: exported((caps: number[]) =>
      caps.map((cap, team) =>
        listeners.reduce((open, one) => u32(one.openSeats?.(run, Team.at(team), open) ?? open, 'openSeats()'), cap),
      ),
    ),

    gone: exported((indexes: number[]) => {
      const seats = indexes.map((index) => Seat.at(index));
      // A seat stops being gone only in a level, where its place has gone to a new player.
      for (const seat of gone) if (!seats.includes(seat)) seat.scores.forget();
      gone = seats;
      tellAll((listener) => listener.gone?.(run, [...seats]));
    }),

    sabotage: exported(() => shared.blamed.map((seat) => seat.index)),
  };

  return { runtime, roster };
}

const HOOKS: Record<Hook, (listener: Mission, run: Run) => unknown> = {
  'game-start': (listener, run) => listener.gameStart?.(run),
  'round-start': (listener, run) => listener.roundStart?.(run),
  'round-end': (listener, run) => {
    const { verdict } = run;
    return verdict ? listener.roundEnd?.(run, verdict) : undefined;
  },
  'game-end': (listener, run) => listener.gameEnd?.(run, run.verdict),
};

/** The compiler lets an `async` method pass for one that returns nothing, but the host wouldn't wait for it. */
function notAsync<T>(answer: T): T {
  if (answer instanceof Promise) throw new TypeError("a mission's methods can't be async; give `run.start` a task");
  return answer;
}
