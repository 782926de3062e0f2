// The mission's `Promise`. The engine never runs the callbacks of its own, tells nobody of an unhandled rejection, and
// can't cancel. So the build turns `async` functions into generators, which this class then drives.

import { currentScope, enterScope, Scope } from './scope.js';

type Handler = ((value: never) => unknown) | null | undefined;
type Executor = (resolve: (value: unknown) => void, reject: (reason: unknown) => void) => void;

/** The promises whose source has settled, in that order. */
let due: MissionPromise[] = [];
const unhandled = new Map<MissionPromise, unknown>();

/** Runs callbacks until none is due. It throws the reason of the first rejection that none of them took. */
export function runCallbacks(): void {
  while (due.length > 0) {
    const batch = due;
    due = [];
    for (const promise of batch) if (!promise.isCancelled) promise.react();
  }
  if (unhandled.size > 0) throw unhandled.values().next().value;
}

export class MissionPromise extends Scope {
  declare private value: unknown;
  /** The promise that it waits for, and those that wait for it. */
  declare private source?: MissionPromise;
  declare private followers?: MissionPromise[];
  declare private onFulfilled: Handler;
  declare private onRejected: Handler;

  constructor(executor?: Executor) {
    super(currentScope);
    if (executor) this.execute(executor);
  }

  /** What the borrowed methods make: never one of the SDK's subclasses. */
  static get [Symbol.species]() {
    return MissionPromise;
  }

  static resolve(value?: unknown): MissionPromise {
    if (value instanceof MissionPromise) return value;
    const promise = new MissionPromise();
    promise.resolve(value);
    return promise;
  }

  then(onFulfilled?: Handler, onRejected?: Handler): MissionPromise {
    const next = new MissionPromise();
    next.follow(this);
    next.onFulfilled = onFulfilled;
    next.onRejected = onRejected;
    return next;
  }

  /** Takes the outcome of its source, through its callback if it has one. */
  react(): void {
    const source = this.source as MissionPromise;
    const outcome = source.state === 'fulfilled' ? 'fulfilled' : 'rejected';
    const handler = outcome === 'fulfilled' ? this.onFulfilled : this.onRejected;
    if (outcome === 'rejected') unhandled.delete(source);
    this.source = this.onFulfilled = this.onRejected = undefined;
    const outer = enterScope(this);
    try {
      if (typeof handler === 'function') this.resolve(handler(source.value as never));
      else this.settle(outcome, source.value);
    } catch (thrown) {
      this.settle('rejected', thrown);
    }
    enterScope(outer);
  }

  /** Cancels it, and what it waits for, unless something else still waits for them. */
  giveUp(): void {
    if (this.state !== 'pending' || this.followers?.some((follower) => !follower.isCancelled)) return;
    this.cancel();
    this.source?.giveUp();
  }

  protected settle(outcome: 'fulfilled' | 'rejected', value: unknown): void {
    if (this.state !== 'pending') return;
    this.state = outcome;
    this.value = value;
    if (outcome === 'rejected') unhandled.set(this, value);
    if (!this.followers) return;
    for (const follower of this.followers) due.push(follower);
    this.followers = undefined;
  }

  private resolve(value: unknown): void {
    try {
      const isObject = typeof value === 'object' || typeof value === 'function';
      const then = isObject ? (value as { then?: Executor } | null)?.then : undefined;
      if (typeof then !== 'function') this.settle('fulfilled', value);
      else if (value === this) throw new TypeError("a promise can't wait for itself");
      else if (value instanceof MissionPromise) this.follow(value);
      else MissionPromise.resolve().then(() => this.execute(then.bind(value)));
    } catch (thrown) {
      this.settle('rejected', thrown);
    }
  }

  private follow(source: MissionPromise): void {
    if (source.state === 'cancelled') throw new TypeError('this promise lost a `race`, and will never settle');
    this.source = source;
    if (source.state === 'pending') (source.followers ??= []).push(this);
    else due.push(this);
  }

  /** Takes the first outcome that an executor, or the `then` of some other object, reports. */
  private execute(executor: Executor): void {
    let reports = 0;
    const outer = enterScope(this);
    try {
      executor(
        (value) => (reports++ === 0 ? this.resolve(value) : undefined),
        (reason) => (reports++ === 0 ? this.settle('rejected', reason) : undefined),
      );
    } catch (thrown) {
      if (reports++ === 0) this.settle('rejected', thrown);
    }
    enterScope(outer);
  }
}

/** The class with `all`, `catch` and the rest: the engine's own, which need only the constructor and `then`. */
export function promiseClass(): PromiseConstructor {
  borrowMissing(MissionPromise, Promise);
  borrowMissing(MissionPromise.prototype, Promise.prototype);
  return MissionPromise as unknown as PromiseConstructor;
}

function borrowMissing(borrower: object, lender: object): void {
  for (const key of Reflect.ownKeys(lender)) {
    const descriptor = Object.getOwnPropertyDescriptor(lender, key);
    if (descriptor && !Object.hasOwn(borrower, key)) Object.defineProperty(borrower, key, descriptor);
  }
}
