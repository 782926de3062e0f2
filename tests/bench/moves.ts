/** What players notice of a drain and of a failover, between real processes. Arguments: rooms, and their age in seconds. */

import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Server } from '../browser/support/server.js';
import { Driver, INPUT_MS, SEATS } from './driver.js';
import { quantile } from './feel/rig.js';

const [ROOMS = 50, AGE_S = 20] = process.argv.slice(2).map(Number);
const SETTLE_MS = 3000;

/** With the usual priorities, so that a rebuild yields to the rooms that are being played. */
const VARIABLES = { RUNHOST_ROOM_SECRET: 'x'.repeat(32), RUNHOST_HEAVY_ROOM_MS: '100' };
const start = (...command: string[]): Promise<Server> => Server.start(command, VARIABLES);
const api = await start('api');

async function addServer(): Promise<Server> {
  const server = await start('host', '--api', api.url);
  await sleep(SETTLE_MS);
  return server;
}

async function openRoom(room: number): Promise<Driver[]> {
  const seats = Array.from({ length: SEATS }, (_, seat) => ({ account: `${room}-${seat}` }));
  const run = await api.openRun({ mission: 'reference', seats });
  return seats.map((_, seat) => new Driver(run.joinUrl(seat), seat === 0 && room % 5 === 0));
}

async function measure(what: string, drivers: Driver[], to: Server, act: () => Promise<unknown>): Promise<void> {
  drivers.forEach((driver) => driver.reset());
  const began = performance.now();
  await act();
  const isThere = (driver: Driver): boolean => driver.port === new URL(to.url).port;
  while (!drivers.every(isThere)) {
    if (drivers.some(({ connection }) => connection.status.is === 'closed'))
      throw new Error(`${what}: a player has lost its seat`);
    await sleep(20);
  }
  const seconds = (performance.now() - began) / 1000;
  await sleep(SETTLE_MS);
  const pauses = drivers.map((driver) => driver.longestPauseMs);
  const [median, p95, worst] = [0.5, 0.95, 1].map((share) => quantile(pauses, share).toFixed(0));
  const lostS = Math.max(...drivers.map((driver) => driver.ticksLost)) / 60;
  console.log(
    `${what}: ${seconds.toFixed(1)} s in all; longest pause ${median} ms at the median, ${p95} ms at 95%, ${worst} ms at worst;`,
    `${lostS.toFixed(2)} s of play lost at most; ${drivers.filter((driver) => driver.sawADrop).length} players saw a seat dropped`,
  );
}

await api.publish(resolve(import.meta.dirname, '../missions/built/reference.wasm'));
const first = await addServer();
const drivers: Driver[] = [];
setInterval(() => drivers.forEach((driver) => driver.steer()), INPUT_MS);
for (let room = 0; room < ROOMS; room++) drivers.push(...(await openRoom(room)));
await sleep(SETTLE_MS);
await measure('staying', drivers, first, () => sleep(AGE_S * 1000));
const second = await addServer();
await measure('a drain', drivers, second, () => first.terminate());
const third = await addServer();
await measure('a failover', drivers, third, () => second.stop());
await Promise.all([api, first, third].map((server) => server.stop()));
process.exit();
