// The results, in words and as a table.

import type { Machine } from './machine.ts';
import type { Costs, Floor } from './offline.ts';
import type { Capacity } from './search.ts';
import { isMeasured, type Trial } from './trial.ts';

/** What was not measured is left out. The figures at the top are runhost's. */
export interface Results extends Partial<Costs> {
  roomsPerCoreRatio?: number;
  bytesPerPlayerS?: number;
  memoryPerRoomKiB?: number | null;
  runhost?: Capacity;
  colyseus?: Capacity;
  floor?: Floor;
  machine: Machine;
  node: string;
}

const percent = (share: number) => `${Math.round(share * 100)}%`;

export function describeTrial(trial: Trial): string {
  if (!isMeasured(trial)) return `failed: ${trial.failure}`;
  const { busy, load } = trial;
  return [
    `${trial.keptPace ? 'held' : 'missed'}: ${load.roomsKeepingPace} of ${trial.rooms} rooms kept pace`,
    `slowest ${load.statesPerS.min.toFixed(1)} states/s`,
    `${trial.cpuMsPerRoomS.toFixed(1)} ms per room-second`,
    `server ${percent(busy.server)} (its core ${percent(busy.serverCore)})`,
    `load ${percent(busy.load)}`,
    `${Math.round(trial.memoryKiB / 1024)} MiB`,
    `${Math.round(load.bytesPerPlayerS)} B/s a player`,
    ...(trial.ticksSkipped ? [`${trial.ticksSkipped} ticks skipped`] : []),
    ...Object.entries(load.errors).map(([name, count]) => `${count} ${name}`),
  ].join(', ');
}

export function table(results: Results): string {
  const { runhost, colyseus, floor, machine } = results;
  const row = (label: string, cell: (side: Capacity) => string | undefined, ofFloor = '') => [
    label,
    ...[runhost, colyseus].map((side) => (side && cell(side)) ?? '-'),
    ofFloor,
  ];
  const cpu = (count: keyof Capacity['cpuMsPerRoomS']) => (side: Capacity) => {
    const at = side.cpuMsPerRoomS[count];
    return at ? `${at.ms.toFixed(1)} at ${at.rooms}` : undefined;
  };
  const rows = [
    ['', 'runhost', 'Colyseus', 'bare rapier'],
    row('rooms per core', (side) => String(side.roomsPerCore), floor?.roomsPerCore.toString()),
    row('CPU ms per room-second: few rooms', cpu('few')),
    row('  ten times as many', cpu('tenTimes')),
    row('  at the limit', cpu('limit'), floor?.cpuMsPerRoomS.toFixed(1)),
    row("the load's CPU at the limit", (side) => percent(side.loadBusy)),
    row('KiB for each further room', (side) => side.memoryPerRoomKiB?.toFixed(0)),
    row('state bytes per player-second', (side) => side.bytesPerPlayerS.toFixed(0)),
  ];
  const figure = (label: string, value: number | undefined, digits: number, unit: string) =>
    value === undefined ? [] : [`${label}: ${value.toFixed(digits)} ${unit}`];
  return [
    ...rows.map(([label = '', ...cells]) =>
      (label.padEnd(34) + cells.map((cell) => cell.padStart(14)).join('')).trimEnd(),
    ),
    '',
    ...figure('Rooms per core', results.roomsPerCoreRatio, 2, "times Colyseus's"),
    ...figure('sim of hold-out with 4 bots', results.simTimesRealTime, 0, 'times real time'),
    ...figure('Opening a room', results.openInTicks, 0, 'of its ticks'),
    `${machine.cpu}, Node ${results.node}`,
    ...(machine.coresAreSiblings ? ['Warning: the server and the load ran on two threads of one physical core'] : []),
    ...(runhost?.warnings ?? []).map((warning) => `Warning, runhost: ${warning}`),
    ...(colyseus?.warnings ?? []).map((warning) => `Warning, Colyseus: ${warning}`),
  ].join('\n');
}

/** Three decimals are already more than any figure here is good for. */
export const json = (value: unknown) =>
  JSON.stringify(value, (_, field: unknown) => (typeof field === 'number' ? Number(field.toFixed(3)) : field));
