/**
 * What shipping and snapshots add to a room's CPU: two servers play the same rooms at the same time, one of them with
 * neither. Arguments: rooms on each, and seconds. Linux only.
 */

import { createHash, createHmac } from 'node:crypto';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Server } from '../browser/support/server.js';
import { Driver, INPUT_MS, SEATS } from './driver.js';

const [ROOMS = 40, SECONDS = 60] = process.argv.slice(2).map(Number);
const SETTLE_MS = 12_000;
const SECRET = 'x'.repeat(32);
const ARTIFACT = resolve(import.meta.dirname, '../missions/built/reference.wasm');
const start = (...command: string[]): Promise<Server> => Server.start(command, { RUNHOST_ROOM_SECRET: SECRET });

const api = await start('api');
const shipping = await start('host', '--api', api.url, '--threads', '1');
const plain = await start('host', '--snapshot-seconds', '0', '--threads', '1');
await api.publish(ARTIFACT);
while ((await api.reachableServers()) === 0) await sleep(100);
const file = await readFile(ARTIFACT);
const artifactDigest = `sha256:${createHash('sha256').update(file).digest('hex')}`;
const store = createServer((_, response) => response.end(file)).listen(0, '127.0.0.1');
await once(store, 'listening');
const artifactUrl = `http://127.0.0.1:${(store.address() as AddressInfo).port}`;

function joinUrl(room: string, seat: number): string {
  const claims = { aud: 'runhost:join', sub: `p${seat}`, room, run: room, seat, team: 0, exp: Date.now() / 1000 + 600 };
  const signed = [{ alg: 'HS256' }, claims]
    .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
    .join('.');
  const token = `${signed}.${createHmac('sha256', SECRET).update(signed).digest('base64url')}`;
  return `${plain.url.replace('http', 'ws')}/rooms/${room}/ws?token=${token}`;
}

const seats = Array.from({ length: SEATS }, (_, seat) => ({ account: `p${seat}` }));
const drivers: Driver[] = [];
setInterval(() => drivers.forEach((driver) => driver.steer()), INPUT_MS);
for (let number = 0; number < ROOMS; number++) {
  const [room, placed] = [`room-${number}`, await api.openRun({ mission: 'reference', seats })];
  const run = { id: room, seats, timing: { countdownS: 0 }, reportUrl: artifactUrl, reportToken: 'none' };
  const headers = { Authorization: `Bearer ${SECRET}` };
  const body = JSON.stringify({ artifactUrl, artifactDigest, run });
  const opened = await fetch(`${plain.url}/rooms/${room}`, { method: 'PUT', headers, body });
  if (!opened.ok) throw new Error(await opened.text());
  seats.forEach((_, seat) =>
    drivers.push(new Driver(placed.joinUrl(seat), false), new Driver(joinUrl(room, seat), false)),
  );
}

async function cpuMs(server: Server): Promise<number> {
  const fields = (await readFile(`/proc/${server.pid}/stat`, 'utf8')).split(') ')[1]?.split(' ') ?? [];
  return (Number(fields[11]) + Number(fields[12])) * 10;
}

await sleep(SETTLE_MS);
const before = { without: await cpuMs(plain), both: await cpuMs(shipping) };
await sleep(SECONDS * 1000);
const without = ((await cpuMs(plain)) - before.without) / ROOMS / SECONDS;
const both = ((await cpuMs(shipping)) - before.both) / ROOMS / SECONDS;
if (drivers.some(({ connection }) => connection.status.is === 'closed')) throw new Error('a player has lost its seat');
console.log(
  `a room takes ${without.toFixed(2)} ms a second alone, and ${both.toFixed(2)} ms with shipping and snapshots:`,
  `${((both / without - 1) * 100).toFixed(1)}% more`,
);
await Promise.all([api, shipping, plain].map((server) => server.stop()));
process.exit();
