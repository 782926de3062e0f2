// Finds the most rooms that all keep pace, in few trials.

import { isMeasured, type Measured, type Trial } from './trial.ts';

const FEW_ROOMS = 4;
/** Their sockets stay under the game server's `--max-connections`. */
const MOST_ROOMS = 2400;
const MOST_TRIALS = 9;
/** The search ends when a count that held and one that didn't are this close. */
const PRECISION = 0.04;
/** A busy core batches its work, so it holds more rooms than its share of time predicts. */
const LEAST_GROWTH = 1.12;
/** A core that is this busy is taken to be the limit. */
const FULL = 0.9;
/** The share of the server's core that other programs may take without a warning. */
const DISTURBED = 0.1;

export interface Capacity {
  roomsPerCore: number;
  /** The fewest rooms above that at which some room missed its pace. */
  missedAt: number | null;
  cpuMsPerRoomS: Record<'few' | 'tenTimes' | 'limit', { rooms: number; ms: number } | null>;
  /** At the limit, as a share of one core. */
  loadBusy: number;
  memoryPerRoomKiB: number | null;
  bytesPerPlayerS: number;
  warnings: string[];
  trials: Trial[];
}

function bracket(trials: Trial[]) {
  const sorted = trials.toSorted((a, b) => a.rooms - b.rooms);
  const held = sorted.filter(isMeasured).filter((trial) => trial.keptPace);
  const most = held.at(-1);
  return { held, most, missed: sorted.find((trial) => !trial.keptPace && trial.rooms > (most?.rooms ?? 0)) };
}

const isDisturbed = ({ busy }: Measured) => busy.serverCore - busy.server > DISTURBED;

/** A miss with time to spare may have been the machine's hiccup, and believing it would spoil the whole search. */
function deservesAnotherTry(missed: Trial, trials: Trial[]): boolean {
  const isFirstTry = trials.filter(({ rooms }) => rooms === missed.rooms).length === 1;
  return isFirstTry && isMeasured(missed) && Math.max(missed.busy.server, missed.busy.load) < 0.75;
}

function nextCount(trials: Trial[]): number | undefined {
  const { most, missed } = bracket(trials);
  if (missed && deservesAnotherTry(missed, trials)) return missed.rooms;
  if (!most) return missed ? undefined : FEW_ROOMS;
  if (missed) {
    const gap = missed.rooms - most.rooms;
    return gap > Math.max(1, most.rooms * PRECISION) ? most.rooms + Math.floor(gap / 2) : undefined;
  }
  if (most.rooms === FEW_ROOMS) return FEW_ROOMS * 10;
  const estimate = most.rooms * Math.max(1 / most.busy.server, LEAST_GROWTH);
  return most.rooms < MOST_ROOMS ? Math.min(Math.ceil(estimate), MOST_ROOMS) : undefined;
}

function warnings(trials: Trial[], most: Measured, missed: Trial | undefined): string[] {
  const found = [];
  if (!missed) {
    found.push(`no trial missed its pace, so it may hold more than ${most.rooms} rooms`);
  } else if (isMeasured(missed) && missed.busy.serverCore < FULL) {
    const loadWasFull = missed.busy.loadCore >= FULL;
    const why = loadWasFull ? "the load's core was the limit, not the server" : 'neither core was full';
    found.push(`at ${missed.rooms} rooms ${why}`);
  }
  if (missed && missed.rooms - most.rooms > Math.max(1, most.rooms * PRECISION)) {
    found.push(`the limit is only known to be from ${most.rooms} to ${missed.rooms - 1} rooms`);
  }
  if (trials.filter(isMeasured).some(isDisturbed)) found.push("something else used the server's core");
  return found;
}

export async function findCapacity(tryRooms: (rooms: number) => Promise<Trial>): Promise<Capacity> {
  const trials: Trial[] = [];
  for (let rooms = nextCount(trials); rooms && trials.length < MOST_TRIALS; rooms = nextCount(trials)) {
    trials.push(await tryRooms(rooms));
  }
  const { held, most, missed } = bracket(trials);
  const few = held[0];
  if (!few || !most) throw new Error(`not even ${FEW_ROOMS} rooms kept pace`);
  const cpu = (trial?: Measured) => (trial ? { rooms: trial.rooms, ms: trial.cpuMsPerRoomS } : null);
  const tenTimes = held.find(({ rooms }) => rooms === few.rooms * 10);
  return {
    roomsPerCore: most.rooms,
    missedAt: missed?.rooms ?? null,
    cpuMsPerRoomS: { few: cpu(few), tenTimes: cpu(tenTimes), limit: cpu(most) },
    loadBusy: most.busy.load,
    memoryPerRoomKiB: most === few ? null : (most.memoryKiB - few.memoryKiB) / (most.rooms - few.rooms),
    bytesPerPlayerS: most.load.bytesPerPlayerS,
    warnings: warnings(trials, most, missed),
    trials,
  };
}
