/** What players notice of a drain and of a failover, between real processes. Arguments: rooms, and their age in seconds. */

import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '../../host/web/src/client/index.js';
import { Server } from '../browser/support/server.js';
import { quantile } from './feel/rig.js';

const [ROOMS = 50, AGE_S = 20] = process.argv.slice(2).map(Number);
const SEATS = 8;
const SETTLE_MS = 3000;

/** A driver who circles, and keeps count of what it has seen since the last `reset`. */
class Driver {
  longestPauseMs = 0;
  ticksLost = 0;
  sawADrop = false;
  private last = { at: performance.now(), tick: 0 };

  constructor(readonly client: Client) {
    client.setInput({ move: [0.4, 1] });
    client.on('roster', ({ seats }) => (this.sawADrop ||= seats.some(({ state }) => state !== 'present')));
    client.on('state', ({ tick }) => {
      const at = performance.now();
      this.longestPauseMs = Math.max(this.longestPauseMs, at - this.last.at);
      this.ticksLost = Math.max(this.ticksLost, this.last.tick - tick);
      this.last = { at, tick };
    });
  }

  reset(): void {
    [this.longestPauseMs, this.ticksLost, this.sawADrop] = [0, 0, false];
  }
}

const start = (...command: string[]): Promise<Server> => Server.start(command, { RUNHOST_ROOM_SECRET: 'x'.repeat(32) });
const api = await start('api');

async function addServer(): Promise<Server> {
  const server = await start('host', '--api', api.url);
  await sleep(SETTLE_MS);
  return server;
}

async function openRoom(room: number): Promise<Driver[]> {
  const seats = Array.from({ length: SEATS }, (_, seat) => ({ account: `${room}-${seat}` }));
  const run = await api.openRun({ mission: 'reference', seats });
  return Promise.all(
    seats.map(async (_, seat) => new Driver(await new Client(run.joinUrl(seat), { predict: false }).join())),
  );
}

async function measure(what: string, drivers: Driver[], to: Server, act: () => Promise<unknown>): Promise<void> {
  drivers.forEach((driver) => driver.reset());
  const began = performance.now();
  await act();
  const isThere = ({ client }: Driver) => new URL(client.welcome?.rejoinUrl ?? '').port === new URL(to.url).port;
  while (!drivers.every(isThere)) {
    if (drivers.some(({ client }) => client.status.is === 'closed'))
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
for (let room = 0; room < ROOMS; room++) drivers.push(...(await openRoom(room)));
await measure('staying', drivers, first, () => sleep(AGE_S * 1000));
const second = await addServer();
await measure('a drain', drivers, second, () => first.terminate());
const third = await addServer();
await measure('a failover', drivers, third, () => second.stop());
drivers.forEach(({ client }) => client.close());
await Promise.all([api, first, third].map((server) => server.stop()));
