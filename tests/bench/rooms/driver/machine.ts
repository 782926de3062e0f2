// What Linux says of cores and processes.

import { readFileSync } from 'node:fs';
import { cpus } from 'node:os';

/** /proc counts time in hundredths of a second on every architecture that Node runs on. */
const MS_PER_JIFFY = 10;

const read = (path: string) => readFileSync(path, 'utf8');

function field(path: string, pattern: RegExp): string {
  const found = pattern.exec(read(path))?.[1];
  if (found === undefined) throw new Error(`${path} has no ${pattern.source}`);
  return found;
}

/** Reads a list such as `0-2,8`. */
function parseCores(list: string): number[] {
  return list.split(',').flatMap((range) => {
    const [first = 0, last = first] = range.split('-').map(Number);
    return Array.from({ length: last - first + 1 }, (_, index) => first + index);
  });
}

export interface Machine {
  cpu: string;
  serverCore: number;
  loadCore: number;
  /** The two are threads of one physical core, so each slows the other. */
  coresAreSiblings: boolean;
}

export function chooseCores(): Machine {
  const allowed = parseCores(field('/proc/self/status', /^Cpus_allowed_list:\s*(\S+)/m));
  // The first core tends to get the interrupts.
  const serverCore = allowed.pop() ?? 0;
  const siblings = parseCores(read(`/sys/devices/system/cpu/cpu${serverCore}/topology/thread_siblings_list`));
  const loadCore = allowed.find((core) => !siblings.includes(core)) ?? allowed[0];
  if (loadCore === undefined) throw new Error('the benchmark needs two cores: one for the server and one for the load');
  return { cpu: cpus()[0]?.model ?? 'unknown', serverCore, loadCore, coresAreSiblings: siblings.includes(loadCore) };
}

/** User and system time of all the process's threads, those that have ended included. */
export function processCpuMs(pid: number): number {
  const stat = read(`/proc/${pid}/stat`);
  const afterName = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return (Number(afterName[11]) + Number(afterName[12])) * MS_PER_JIFFY;
}

/** The time in which the core had nothing to run. */
export function coreIdleMs(core: number): number {
  const times = field('/proc/stat', new RegExp(`^cpu${core} (.*)`, 'm')).split(' ');
  const [, , , idle = 0, waitingForDisk = 0] = times.map(Number);
  return (idle + waitingForDisk) * MS_PER_JIFFY;
}

/** Proportional, so that pages that are mapped once for each room but stored once count once. */
export function processMemoryKiB(pid: number): number {
  return Number(field(`/proc/${pid}/smaps_rollup`, /^Pss:\s*(\d+)/m));
}
