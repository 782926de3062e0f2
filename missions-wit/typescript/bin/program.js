import { withCounters } from './counters.js';
import { Places } from './places.js';

/**
 * The author's bundle as one expression, whose value is the `Program` of src/main.ts; and its table of places.
 * @param {import('./tools.js').Tools} tools
 * @param {import('./bundle.js').Bundle} bundle
 */
export function programOf({ ts }, bundle) {
  const places = new Places(bundle.sourceMap);
  const { code, sites, preamble } = withCounters(ts, bundle.code, places);

  const head = `function __runhostTopLevel(__runhostSdk, __runhostCounters) { 'use strict'; var __runhostMission;`;
  const run = `${head} ${preamble}\n${code}\nreturn __runhostMission; }`;
  return {
    expression: `({ run: ${run}, sites: ${JSON.stringify(sites)}, files: ${JSON.stringify(places.files)} })`,
    // The first line is of no file.
    table: `\n${places.toTable()}`,
  };
}
