// The module that the engine runs: the SDK, round the author's program.

import { setPlaces } from './backtrace.js';
import * as sdk from './index.js';
import { exportsFor } from './runtime.js';
import { type Counters, countersFor } from './whereabouts.js';

/** What bin/program.js makes of the author's files. */
interface Program {
  files: string[];
  /** Each loop and recursive function that has a counter, in words. */
  sites: string[];
  /** Runs the top-level code, and gives the default export. */
  run(imported: (name: keyof typeof sdk) => unknown, counters: Counters): unknown;
}

/** The build adds this. */
declare const RUNHOST_PROGRAM: () => { program: Program; table: string };

// The author's top-level code waits for `start`. Run at build time, it could not reach the host.
export const { runtime, roster } = exportsFor(() => {
  const { program, table } = RUNHOST_PROGRAM();
  setPlaces(program.files, table);
  return program.run((name) => sdk[name], countersFor(program.sites));
});
