// One count of rooms, on a fresh server.

import { PACE_SHARE, TICKS_PER_S, type LoadReport } from '../pace.ts';
import { coreIdleMs, processCpuMs, processMemoryKiB, type Machine } from './machine.ts';
import { Stage, type PinnedProcess } from './stage.ts';

/** For opening and closing the rooms. */
const LONGEST_SET_UP_S = 120;

export interface Plan {
  machine: Machine;
  rooms: number;
  seconds: number;
}

/** One of the servers that are compared. */
export interface Side {
  name: string;
  start(stage: Stage, plan: Plan): Promise<Started>;
}

export interface Started {
  server: PinnedProcess;
  load: PinnedProcess;
  /** So far, in all rooms. For a server whose load doesn't count its ticks. */
  ticksSkipped?: () => Promise<number>;
}

export interface Measured {
  rooms: number;
  keptPace: boolean;
  cpuMsPerRoomS: number;
  /** Shares of one core. The core's own counts whatever else ran on it. */
  busy: { server: number; serverCore: number; load: number; loadCore: number };
  memoryKiB: number;
  ticksSkipped?: number;
  load: LoadReport;
}

/** An overloaded server may not let the load get as far as its window. */
export interface Unmeasured {
  rooms: number;
  keptPace: false;
  failure: string;
}

export type Trial = Measured | Unmeasured;

export const isMeasured = (trial: Trial): trial is Measured => 'load' in trial;

async function sample({ server, load, ticksSkipped }: Started, machine: Machine) {
  return {
    atMs: performance.now(),
    serverMs: processCpuMs(server.pid),
    loadMs: processCpuMs(load.pid),
    serverCoreIdleMs: coreIdleMs(machine.serverCore),
    loadCoreIdleMs: coreIdleMs(machine.loadCore),
    memoryKiB: processMemoryKiB(server.pid),
    ticksSkipped: await ticksSkipped?.(),
  };
}

async function measure(started: Started, { machine, rooms, seconds }: Plan): Promise<Measured> {
  const samples = new Map<string, ReturnType<typeof sample>>();
  started.load.errorLines.on('line', (line) => {
    if (line !== 'measuring' && line !== 'measured') return;
    const taken = sample(started, machine);
    // A failure is thrown below, once the load has ended.
    taken.catch(() => undefined);
    samples.set(line, taken);
  });
  const load = await started.load.report<LoadReport>(seconds + LONGEST_SET_UP_S).finally(() => {
    if (!started.server.isRunning) throw started.server.failure('ended under load');
  });
  const [before, after] = await Promise.all([samples.get('measuring'), samples.get('measured')]);
  if (!before || !after) throw started.load.failure(`measured nothing: ${JSON.stringify(load.errors)}`);

  const gained = (name: keyof typeof before) => (after[name] ?? 0) - (before[name] ?? 0);
  const share = (name: keyof typeof before) => gained(name) / gained('atMs');
  const keptTicks = gained('ticksSkipped') <= rooms * seconds * TICKS_PER_S * (1 - PACE_SHARE);
  return {
    rooms,
    keptPace: load.roomsKeepingPace === rooms && keptTicks && Object.keys(load.errors).length === 0,
    cpuMsPerRoomS: (share('serverMs') * 1000) / rooms,
    busy: {
      server: share('serverMs'),
      serverCore: 1 - share('serverCoreIdleMs'),
      load: share('loadMs'),
      loadCore: 1 - share('loadCoreIdleMs'),
    },
    memoryKiB: after.memoryKiB,
    ticksSkipped: started.ticksSkipped && gained('ticksSkipped'),
    load,
  };
}

export function runTrial(side: Side, plan: Plan): Promise<Trial> {
  return Stage.use(async (stage) => {
    const started = await side.start(stage, plan);
    console.error(`${side.name}: trying ${plan.rooms} rooms, in process ${started.server.pid}`);
    try {
      return await measure(started, plan);
    } catch (error) {
      return { rooms: plan.rooms, keptPace: false, failure: error instanceof Error ? error.message : String(error) };
    }
  });
}
