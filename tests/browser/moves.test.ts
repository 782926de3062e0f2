/** The client library follows its run from one real server to another. These need no browser. */

import { expect, onTestFinished, test } from 'vitest';
import { Client, type ClientOptions, type JsonValue } from '../../host/web/src/client/index.js';
import { start } from './support/fleet.js';
import type { Server } from './support/server.js';

/** A journal gets a record more often than this. */
const RECORD_TICKS = 60;

async function join(joinUrl: string, options?: ClientOptions): Promise<Client> {
  const client = new Client(joinUrl, options);
  onTestFinished(() => client.close());
  return client.join();
}

/** A live run of the probe on `first`, and a second server. */
async function fleet() {
  const api = await start('api');
  const first = await start('host', '--api', api.url);
  await api.publishProbe();
  await expect.poll(() => api.reachableServers()).toBe(1);
  const seats = [{ account: 'ada' }, { account: 'bob' }];
  const run = await api.openRun({ mission: 'probe', seats, timing: { graceS: 600 } });
  const second = await start('host', '--api', api.url);
  await expect.poll(() => api.reachableServers()).toBe(2);
  return { api, first, second, run };
}

const tell = (client: Client, command: JsonValue[]) => client.action('do', [command]);
const serverOf = (client: Client) => new URL(client.welcome?.rejoinUrl ?? '').port;
const pawnOf = (client: Client) => client.state?.entities.find(({ seat }) => seat === 0);

/** A tick that is in a record which the API has. */
async function shippedTick(server: Server, client: Client): Promise<number> {
  const tick = client.state?.tick ?? 0;
  const { unshippedMs } = (await (await fetch(`${server.url}/health`)).json()) as { unshippedMs: number };
  return unshippedMs === 0 ? tick - RECORD_TICKS : 0;
}

test('a move loses and doubles no message, and the player never stops being connected', async () => {
  const { api, second, run } = await fleet();
  const [ada, bob] = [await join(run.joinUrl(0)), await join(run.joinUrl(1))];
  await expect.poll(() => ada.phase?.gate).toBe('live');
  const statuses: string[] = [];
  ada.on('status', ({ is }) => statuses.push(is));

  // Each makes one more prop.
  let sent = 0;
  const sending = setInterval(() => {
    // A room takes eight actions in a tick, and those of a pause arrive in one.
    const made = ada.state?.entities.filter(({ kind }) => kind === 'pickup').length ?? 0;
    if (ada.state?.own.held === false && sent < Math.min(1500, made + 7))
      tell(ada, ['prop', 'pickup', [sent % 40, 0, 5 + Math.floor(sent++ / 40)]]);
  }, 25);
  await api.moveRun(run.id);
  await expect.poll(() => [ada, bob].map(serverOf)).toEqual(Array(2).fill(new URL(second.url).port));
  clearInterval(sending);
  tell(ada, ['notice', 'all', 'last']);
  await new Promise((heard) => ada.on('notice', heard));
  await new Promise((seen) => ada.on('state', seen));
  expect(ada.state?.entities.filter(({ kind }) => kind === 'pickup')).toHaveLength(sent);
  expect(statuses).toEqual([]);
});

test('play goes on when a server and its disk are gone, also for a page that is opened again', async () => {
  const { api, first, second, run } = await fleet();
  const kept = new Map<string, string>();
  const storage = {
    getItem: (key: string) => kept.get(key) ?? null,
    setItem: (key: string, value: string) => void kept.set(key, value),
  };
  const [ada, bob] = [await join(run.joinUrl(0)), await join(run.joinUrl(1), { storage })];
  await expect.poll(() => ada.phase?.gate).toBe('live');
  tell(ada, ['place', 'pawn0', [40, 0, 7]]);
  await expect.poll(() => pawnOf(ada)?.position[0]).toBeCloseTo(40);
  const [pawn, placedAt] = [pawnOf(ada)?.id, ada.state?.tick ?? 0];
  await expect.poll(() => shippedTick(first, ada)).toBeGreaterThan(placedAt + RECORD_TICKS);

  bob.close();
  await first.stop();
  const back = await join(run.joinUrl(1), { storage });
  await expect.poll(() => [ada, back].map(serverOf)).toEqual(Array(2).fill(new URL(second.url).port));
  await new Promise((seen) => ada.on('state', seen));
  expect([pawnOf(ada)?.id, Math.round(pawnOf(ada)?.position[0] ?? 0)]).toEqual([pawn, 40]);
  tell(ada, ['end', 'complete']);
  await expect.poll(async () => (await api.resultOf(run.id))?.outcome).toBe('complete');
});
