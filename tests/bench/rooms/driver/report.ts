// The results, in words and as a table.

import type { GameCost } from './games.ts';
import type { Machine } from './machine.ts';
import type { Costs, Floor, Scale } from './offline.ts';
import type { Capacity } from './search.ts';
import { isMeasured, type Trial } from './trial.ts';

/** What was not measured is left out. The figures at the top are runhost's. */
export interface Results extends Partial<Costs> {
  roomsPerCoreRatio?: number;
  bytesPerPlayerS?: number;
  memoryPerRoomKiB?: number | null;
  tenTimesTheRoomsRatio?: number;
  sixtyFourPlayersRatio?: number;
  crowdBytesPerPlayerS?: number;
  twoCoresOverOne?: number;
  scale?: Scale;
  games?: GameCost[];
  runhost?: Capacity;
  earlier?: Capacity;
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

/** With an empty line after it. A table of only its heads is left out. */
function lines(rows: string[][]): string[] {
  const line = ([label = '', ...cells]: string[]) => label.padEnd(34) + cells.map((cell) => cell.padStart(14)).join('');
  return rows.length > 1 ? [...rows.map((row) => line(row).trimEnd()), ''] : [];
}

const scaleRows = (scale: Scale = {}) => [
  ['Without sockets', 'ms a room-s', 'ratio', 'B/s a player'],
  ...Object.entries(scale).map(([name, { cpuMsPerRoomS, ratio, bytesPerPlayerS }]) => [
    name.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`),
    cpuMsPerRoomS.toFixed(2),
    ratio.toFixed(1),
    String(bytesPerPlayerS),
  ]),
];

const gameRows = (games: GameCost[] = []) => [
  ['With sockets', 'players', 'kept pace', 'ms a room-s', 'rooms a core', 'B/s a player'],
  ...games.map(({ mission, players, transport, roomsPerCore, trial }) => [
    transport ? `${mission} over ${transport}` : mission,
    String(players),
    `${trial.load.roomsKeepingPace} of ${trial.rooms}`,
    trial.cpuMsPerRoomS.toFixed(1),
    String(roomsPerCore),
    trial.load.bytesPerPlayerS.toFixed(0),
  ]),
];

export function table(results: Results): string {
  const { runhost, earlier, colyseus, floor, machine } = results;
  const sides = earlier ? [runhost, earlier, colyseus] : [runhost, colyseus];
  const row = (label: string, cell: (side: Capacity) => string | undefined, ofFloor = '') => [
    label,
    ...sides.map((side) => (side && cell(side)) ?? '-'),
    ofFloor,
  ];
  const cpu = (count: keyof Capacity['cpuMsPerRoomS']) => (side: Capacity) => {
    const at = side.cpuMsPerRoomS[count];
    return at ? `${at.ms.toFixed(1)} at ${at.rooms}` : undefined;
  };
  const rows = [
    ['', 'runhost', ...(earlier ? ['earlier'] : []), 'Colyseus', 'bare rapier'],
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
    ...((floor ?? sides.find(Boolean)) ? lines(rows) : []),
    ...lines(scaleRows(results.scale)),
    ...lines(gameRows(results.games)),
    ...figure('Rooms per core', results.roomsPerCoreRatio, 2, "times Colyseus's"),
    ...figure('Two cores', results.twoCoresOverOne, 2, "times one's rooms"),
    ...figure('sim of hold-out with 4 bots', results.simTimesRealTime, 0, 'times real time'),
    ...figure('Opening a room', results.openInTicks, 0, 'of its ticks'),
    `${machine.cpu}, Node ${results.node}`,
    ...(machine.coresAreSiblings ? ['Warning: the server and the load ran on two threads of one physical core'] : []),
    ...(runhost?.warnings ?? []).map((warning) => `Warning, runhost: ${warning}`),
    ...(earlier?.warnings ?? []).map((warning) => `Warning, the earlier build: ${warning}`),
    ...(colyseus?.warnings ?? []).map((warning) => `Warning, Colyseus: ${warning}`),
  ].join('\n');
}

/** Three decimals are already more than any figure here is good for. */
export const json = (value: unknown) =>
  JSON.stringify(value, (_, field: unknown) => (typeof field === 'number' ? Number(field.toFixed(3)) : field));
