// Tells the host where the mission is, in case it runs out of fuel or stack: those stop the engine with no exception.
//
// The build puts counters in the author's loops and recursive functions (bin/counters.js), and they call here. Nothing
// is thrown, so they stop no mission and no `catch` hides them. The host uses the last note of a call that fails.
//
// A loop leaves a note whenever it has gone round twice as often as at its last. So one that ends soon stops leaving
// any, and costs only its counter. An endless one goes on, and has the last word over the loops inside it.

import { explainTrap } from './host/run.js';

/** The laps at which a loop leaves its first note. With more, an endless loop of costly laps may leave none. */
const FIRST_RECORD = 4;

export interface Counters {
  /** For each loop, the laps at which it leaves its next note. */
  records: number[];
  /** A loop has gone round this often. Gives the laps of its next note. */
  reached: (site: number, laps: number) => number;
  note: (site: number) => void;
}

export const whereabouts = {
  /** The site of the last note in this call of the host's. */
  told: undefined as number | undefined,
  /** One call of the host's is both `tick` and `roundOver`. */
  isInRoundOver: false,
};

let records: number[] = [];

export function countersFor(sites: string[]): Counters {
  records = sites.map(() => FIRST_RECORD);

  function note(site: number): void {
    if (whereabouts.told === site) return;
    whereabouts.told = site;
    explainTrap(`last seen in ${sites[site] ?? ''}${whereabouts.isInRoundOver ? '\n    in roundOver' : ''}`);
  }

  function reached(site: number, laps: number): number {
    note(site);
    records[site] = Math.max(records[site] ?? 0, 2 * laps);
    return 2 * laps;
  }

  return { records, reached, note };
}

/** For after the start, whose fuel allows records that no tick could break. */
export function forgetRecords(): void {
  records.fill(FIRST_RECORD);
}
