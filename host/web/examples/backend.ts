// A game's backend: it queues players, hands out their join URLs, and pays once for each result.
//   RUNHOST_URL=http://127.0.0.1:7400 RUNHOST_API_KEY=... npx tsx backend.ts
//   curl -X POST 'http://127.0.0.1:8080/play?account=ada'

import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { ApiError, createApi, unwrap, type Schemas } from 'runhost-client/backend';

const { RUNHOST_URL = 'http://127.0.0.1:7400', RUNHOST_API_KEY = '', PORT = '8080' } = process.env;
const LEDGER = 'ledger.json';
const REWARD = 100;

/** Stands for your database. The cursor and the payments change together, or not at all. */
interface Ledger {
  cursor?: string;
  payments: { run: string; account: string; coins: number }[];
}

const api = createApi({ url: RUNHOST_URL, key: RUNHOST_API_KEY });
const queue = { path: { name: 'survival' } };

/** Waits for a match. Null if the ticket expires or is cancelled. */
async function play(account: string): Promise<string | null> {
  const made = await api.POST('/queues/{name}/tickets', { params: queue, body: { seats: [{ account }] } });
  // A player who asks again goes on waiting with the same ticket.
  const id = made.error?.code === 'ALREADY_QUEUED' ? made.error.message.split(' ').at(-1) : made.data?.id;
  if (id === undefined) throw new ApiError(made.response.status, made.error);
  for (;;) {
    const ticket = await unwrap(api.GET('/tickets/{id}', { params: { path: { id }, query: { waitS: 30 } } }));
    if (ticket.status !== 'waiting') return ticket.seats.find((seat) => seat.account === account)?.joinUrl ?? null;
  }
}

function earners({ result, practice }: Schemas['RunRecord']): string[] {
  if (!result || result.guest || practice) return [];
  return result.seats
    .filter((seat) => !seat.bot && !seat.kicked && seat.leftS === null)
    .filter((seat) => result.outcome === 'complete' || result.winner === seat.team)
    .map((seat) => seat.account);
}

/** Pays for the next page of events. False if there were none. */
async function settle(): Promise<boolean> {
  const ledger = existsSync(LEDGER) ? (JSON.parse(readFileSync(LEDGER, 'utf8')) as Ledger) : { payments: [] };
  const { data, error, response } = await api.GET('/events', { params: { query: { after: ledger.cursor } } });
  if (data?.events.length === 0) return false;
  if (data) ledger.cursor = data.next;
  else if (error.code === 'STALE_CURSOR') ledger.cursor = error.message.split('after=').at(-1);
  else throw new ApiError(response.status, error);

  for (const { type, data: run } of data?.events ?? []) {
    // After the API's database is restored, an event can come again.
    if (type !== 'run.ended' || ledger.payments.some((payment) => payment.run === run.id)) continue;
    for (const account of earners(run)) ledger.payments.push({ run: run.id, account, coins: REWARD });
  }
  writeFileSync(`${LEDGER}.new`, JSON.stringify(ledger), { flush: true });
  renameSync(`${LEDGER}.new`, LEDGER);
  return true;
}

await unwrap(api.PUT('/queues/{name}', { params: queue, body: { mission: 'hold-out', botsAfterS: 10 } }));

const server = createServer((request, response) => {
  const [path, query] = (request.url ?? '').split('?');
  // Take the account from your own login instead: this believes whoever asks.
  const account = new URLSearchParams(query).get('account');
  if (request.method !== 'POST' || path !== '/play' || !account) return void response.writeHead(404).end();
  play(account).then(
    (joinUrl) => response.setHeader('Content-Type', 'application/json').end(JSON.stringify({ joinUrl })),
    (error: unknown) => {
      console.error(error);
      response.writeHead(502).end();
    },
  );
});
server.listen(Number(PORT), '127.0.0.1', () => {
  console.log(`listening on http://127.0.0.1:${(server.address() as AddressInfo).port}`);
});

for (;;) {
  const hadEvents = await settle().catch(console.error);
  if (!hadEvents) await sleep(1000);
}
