// Starts a game server on the server's core, and its API and `runhost load` on the other.

import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { PLAYERS_PER_ROOM } from '../pace.ts';
import type { Side } from './trial.ts';

const RUNHOST = process.env.RUNHOST ?? 'runhost';
const MISSION = join(import.meta.dirname, '../../../missions/built/reference.wasm');
const WARM_UP_S = 3;
const LONGEST_WAIT_MS = 60_000;

const secrets = {
  RUNHOST_API_KEY: randomBytes(32).toString('hex'),
  RUNHOST_ROOM_SECRET: randomBytes(32).toString('hex'),
};

const flags = (values: Record<string, string | number>) =>
  Object.entries(values).flatMap(([name, value]) => [`--${name}`, String(value)]);

async function ask(url: string, secret: string, request?: RequestInit): Promise<string> {
  const headers = { authorization: `Bearer ${secret}` };
  const response = await fetch(url, { ...request, headers, signal: AbortSignal.timeout(LONGEST_WAIT_MS) });
  if (!response.ok) throw new Error(`${url}: ${response.status} ${await response.text()}`);
  return response.text();
}

async function untilServerIsReachable(api: string): Promise<void> {
  const deadline = performance.now() + LONGEST_WAIT_MS;
  while (performance.now() < deadline) {
    const listing = await ask(`${api}/api/v1/servers`, secrets.RUNHOST_API_KEY);
    if ((JSON.parse(listing) as { servers: { reachable: boolean }[] }).servers.some((one) => one.reachable)) return;
    await sleep(100);
  }
  throw new Error('the game server did not register with the API');
}

async function ticksSkipped(host: string): Promise<number> {
  const metrics = await ask(`${host}/metrics`, secrets.RUNHOST_ROOM_SECRET);
  return Number(/^runhost_ticks_skipped_total (\S+)/m.exec(metrics)?.[1] ?? 0);
}

/** What the rooms play, and how their players connect. */
export interface Play {
  mission: string;
  players: number;
  transport?: 'TLS' | 'WebTransport';
}

export const REFERENCE: Play = { mission: 'reference', players: PLAYERS_PER_ROOM };

/** The flags that give a server a certificate, and what makes the other processes trust it. */
function makeCertificate(folder: string) {
  const [cert, key] = [join(folder, 'cert.pem'), join(folder, 'key.pem')];
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=bench'.split(' ');
  const extensions = ['subjectAltName=IP:127.0.0.1', 'basicConstraints=CA:FALSE'].flatMap((one) => ['-addext', one]);
  execFileSync('openssl', [...request, ...extensions, '-out', cert, '-keyout', key], { stdio: 'pipe' });
  return { flags: flags({ 'tls-cert': cert, 'tls-key': key }), trust: { SSL_CERT_FILE: cert } };
}

export const runhost = ({ mission, players, transport }: Play, name = 'runhost', binary = RUNHOST): Side => ({
  name,

  async start(stage, { machine, rooms, seconds }) {
    const tls = transport === 'TLS' ? makeCertificate(stage.folder) : undefined;
    const run = (core: number, ...words: string[]) =>
      stage.start(core, [binary, ...words], { ...secrets, ...tls?.trust });
    const storedIn = (folder: string) => flags({ port: 0, data: join(stage.folder, folder) });

    const api = await run(machine.loadCore, 'api', ...storedIn('api')).listening();
    const limits = flags({ capacity: 100_000, 'max-connections': 20_000, threads: 1 });
    const server = run(machine.serverCore, 'host', '--api', api, ...storedIn('host'), ...limits, ...(tls?.flags ?? []));
    // With TLS it still answers plain HTTP from loopback.
    const host = (await server.listening()).replace('https:', 'http:');
    await ask(`${api}/api/v1/artifacts`, secrets.RUNHOST_API_KEY, { method: 'POST', body: readFileSync(MISSION) });
    await untilServerIsReachable(api);

    const play = { mission, players, play: mission === REFERENCE.mission ? 'circles' : 'bots', 'warm-up': WARM_UP_S };
    const words = [
      ...flags({ api, rooms, seconds, ...play }),
      ...(transport === 'WebTransport' ? ['--webtransport'] : []),
    ];
    const load = run(machine.loadCore, 'load', ...words, '--json');
    return { server, load, ticksSkipped: () => ticksSkipped(host) };
  },
});
