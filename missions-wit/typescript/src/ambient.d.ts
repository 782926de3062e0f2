// What a mission has besides the language itself.

/** The host's functions as the engine offers them. Only src/host calls them, and gives them their types. */
declare module 'runhost:mission/*';

interface Console {
  log(...values: unknown[]): void;
  info(...values: unknown[]): void;
  debug(...values: unknown[]): void;
  warn(...values: unknown[]): void;
  error(...values: unknown[]): void;
}

interface Performance {
  /** The milliseconds that rounds have been live for. */
  now(): number;
}

/* eslint-disable no-var -- Only `var` declares a property of `globalThis`. */
/** Writes to the mission's log. */
declare var console: Console;
declare var performance: Performance;
