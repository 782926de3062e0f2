// The language's own ways to reach chance, time, callbacks and a terminal, led to the run's.

import { show } from './backtrace.js';
import * as host from './host/run.js';
import { promiseClass } from './promise.js';
import { TICKS_PER_SECOND } from './timer.js';

export function installGlobals(): void {
  const now = () => (host.ticks() * 1000) / TICKS_PER_SECOND;
  const logger =
    (prefix: string) =>
    (...values: unknown[]) =>
      host.log(prefix + values.map(show).join(' '));

  Math.random = () => Number(host.random() >> 11n) / 2 ** 53;
  globalThis.performance = { now };
  globalThis.Date = dateOn(() => Math.floor(now()));
  globalThis.Promise = promiseClass();
  const log = logger('');
  globalThis.console = { log, info: log, debug: log, warn: logger('warning: '), error: logger('error: ') };
  // The SDK's own frames count against this, and are then left out.
  Object.assign(Error, { stackTraceLimit: 24 });
}

function dateOn(now: () => number): DateConstructor {
  const Original = Date;
  Original.now = now;
  const replacement = new Proxy(Original, {
    apply: () => new Original(now()).toString(),
    construct: (_, values, target) => Reflect.construct(Original, values.length > 0 ? values : [now()], target) as Date,
  });
  Original.prototype.constructor = replacement;
  return replacement;
}
