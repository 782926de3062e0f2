// The figures that need no sockets, from `runhost-bench`.

import { Stage, type Cores } from './stage.ts';

const RUNHOST_BENCH = process.env.RUNHOST_BENCH ?? 'runhost-bench';
const LONGEST_S = 300;

/** Bare rapier, stepping the reference room. */
export interface Floor {
  cpuMsPerRoomS: number;
  roomsPerCore: number;
}

export interface Costs {
  /** `sim` of hold-out with 4 bots. */
  simTimesRealTime: number;
  /** The CPU to open a room, in its own ticks. */
  openInTicks: number;
}

/** By the name of the case. */
export type Scale = Record<string, { entities: number; cpuMsPerRoomS: number; ratio: number; bytesPerPlayerS: number }>;

function run<Report>(core: Cores, command: string): Promise<Report> {
  console.error(`runhost-bench ${command}`);
  return Stage.use((stage) => stage.start(core, [RUNHOST_BENCH, command]).report<Report>(LONGEST_S));
}

export async function measureFloor(core: number): Promise<Floor> {
  const { cpuMsPerRoomS } = await run<{ cpuMsPerRoomS: number }>(core, 'floor');
  return { cpuMsPerRoomS, roomsPerCore: Math.floor(1000 / cpuMsPerRoomS) };
}

export const measureCosts = (core: number) => run<Costs>(core, 'costs');
export const measureScale = (core: number) => run<Scale>(core, 'scale');
export const measureCores = (cores: number[]) => run<{ twoCoresOverOne: number }>(cores, 'cores');
