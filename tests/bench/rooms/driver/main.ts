// The benchmark. Progress goes to standard error, and the results to standard output.

import { execFileSync } from 'node:child_process';
import { colyseus } from './colyseus.ts';
import { measureGames } from './games.ts';
import { chooseCores, type Machine } from './machine.ts';
import { measureCores, measureCosts, measureFloor, measureScale } from './offline.ts';
import { readOptions, USAGE, type Options } from './options.ts';
import { describeTrial, json, table, type Results } from './report.ts';
import { REFERENCE, runhost } from './runhost.ts';
import { findCapacity } from './search.ts';
import { runTrial, type Plan, type Side, type Trial } from './trial.ts';

const SIDES = { runhost: runhost(REFERENCE), colyseus };

async function tryAndTell(side: Side, plan: Plan): Promise<Trial> {
  const trial = await runTrial(side, plan);
  console.error(`  ${describeTrial(trial)}`);
  return trial;
}

async function tryOneCount(options: Options, plan: Plan): Promise<void> {
  const trials: Record<string, Trial> = {};
  for (const [part, side] of Object.entries(SIDES).filter(([part]) => options.only.includes(part))) {
    const trial = (trials[part] = await runTrial(side, plan));
    if (!options.json) console.log(`${side.name} ${describeTrial(trial)}`);
    if (!trial.keptPace) process.exitCode = 1;
  }
  if (options.json) console.log(json(trials));
}

async function compare({ only, earlier, seconds }: Options, machine: Machine): Promise<Results> {
  const part = <Figures>(name: string, measure: () => Promise<Figures>) =>
    only.includes(name) ? measure() : undefined;
  const capacity = (side: Side) => findCapacity((rooms) => tryAndTell(side, { machine, rooms, seconds }));
  const floor = await part('floor', () => measureFloor(machine.serverCore));
  const costs = await part('costs', () => measureCosts(machine.serverCore));
  const scale = await part('scale', () => measureScale(machine.serverCore));
  const cores = await part('scale', () => measureCores([machine.serverCore, machine.loadCore]));
  const ours = await part('runhost', () => capacity(SIDES.runhost));
  const theirs = await part('colyseus', () => capacity(SIDES.colyseus));
  const before = earlier === undefined ? undefined : await capacity(runhost(REFERENCE, 'the earlier build', earlier));
  const games = await part('games', () => measureGames({ machine, seconds }, tryAndTell));
  return {
    roomsPerCoreRatio: ours && theirs && ours.roomsPerCore / theirs.roomsPerCore,
    bytesPerPlayerS: ours?.bytesPerPlayerS,
    memoryPerRoomKiB: ours?.memoryPerRoomKiB,
    tenTimesTheRoomsRatio: scale?.tenTimesTheRooms?.ratio,
    sixtyFourPlayersRatio: scale?.sixtyFourPlayers?.ratio,
    crowdBytesPerPlayerS: scale?.crowd?.bytesPerPlayerS,
    ...cores,
    ...costs,
    scale,
    games,
    earlier: before,
    runhost: ours,
    colyseus: theirs,
    floor,
    machine,
    node: process.versions.node,
  };
}

async function main(options: Options): Promise<void> {
  const machine = chooseCores();
  // The driver keeps off the server's core too.
  execFileSync('taskset', ['--all-tasks', '--cpu-list', '--pid', String(machine.loadCore), String(process.pid)]);
  if (options.rooms) return tryOneCount(options, { machine, rooms: options.rooms, seconds: options.seconds });
  const results = await compare(options, machine);
  console.log(options.json ? json(results) : table(results));
}

try {
  const options = readOptions();
  if (options.help) console.log(USAGE);
  else await main(options);
} catch (error) {
  console.error(`error: ${error instanceof Error ? error.message : String(error)}`);
  process.exitCode = 1;
}
