/** The client for backends and the manual's example, against the real server. These need no browser. */

import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFile, mkdtemp, readFile, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join as joinPath, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { createApi, unwrap, type Api, type Schemas } from '../../host/web/src/backend/index.js';
import { join, type Client, type Membership, type PartyView } from '../../host/web/src/client/index.js';
import { BINARY, Server } from './support/server.js';

const run = promisify(execFile);
const WEB = resolve(import.meta.dirname, '../../host/web');
const EXAMPLE = joinPath(WEB, 'examples/backend.ts');
const TSX = resolve(import.meta.dirname, '../node_modules/tsx/dist/loader.mjs');
const SHORT = { mission: 'hold-out', params: { seconds: 1, enemies: 0 }, timing: { countdownS: 0 } };

let server: Server;
let api: Api;
beforeAll(async () => {
  server = await Server.start();
  api = createApi({ url: `${server.url}/`, key: server.key });
  return () => server.stop();
});

test('the generated types are those of the binary', async () => {
  const env = { ...process.env, RUNHOST_BIN: resolve(BINARY) };
  await run('npm', ['run', 'generate:backend', '--', '--check'], { cwd: WEB, env });
});

test('files go up and come down as bytes', async () => {
  const body = new Blob([await readFile(resolve(import.meta.dirname, '../missions/built/probe.wasm'))]);
  const { digest } = await unwrap(api.POST('/artifacts', { body, headers: { 'Content-Type': 'application/wasm' } }));
  const file = await unwrap(api.GET('/artifacts/{digest}', { params: { path: { digest } }, parseAs: 'blob' }));
  expect(file.size).toBe(body.size);
});

test("a refusal is thrown with its code, and a proxy's answer without one", async () => {
  const refused = unwrap(api.POST('/runs', { body: { mission: 'none', seats: [{ account: 'ada' }] } }));
  await expect(refused).rejects.toMatchObject({ status: 404, code: 'UNKNOWN_MISSION', retryable: false });
  const fetch = () => Promise.resolve(new Response('Bad Gateway', { status: 502 }));
  const proxied = createApi({ url: server.url, key: server.key, fetch });
  await expect(unwrap(proxied.GET('/missions'))).rejects.toMatchObject({ status: 502, code: null, retryable: true });
});

/** A project with the example in it, and the package built and installed. */
async function makeProject(): Promise<string> {
  const project = await mkdtemp(joinPath(tmpdir(), 'runhost-backend-'));
  onTestFinished(() => rm(project, { recursive: true, force: true }));
  const installed = joinPath(project, 'node_modules/runhost-client');
  await run('npm', ['run', 'build:backend', '--', '--outDir', joinPath(installed, 'dist/backend')], { cwd: WEB });
  await copyFile(joinPath(WEB, 'package.json'), joinPath(installed, 'package.json'));
  await symlink(joinPath(WEB, 'node_modules/openapi-fetch'), joinPath(project, 'node_modules/openapi-fetch'));
  await copyFile(EXAMPLE, joinPath(project, 'backend.mts'));
  return project;
}

async function startExample(cwd: string) {
  const env = { ...process.env, RUNHOST_URL: server.url, RUNHOST_API_KEY: server.key, PORT: '0' };
  const child = spawn(process.execPath, ['--import', TSX, 'backend.mts'], {
    cwd,
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const kill = async () => {
    if (child.kill('SIGKILL')) await once(child, 'exit');
  };
  onTestFinished(kill);
  const [line] = (await once(createInterface(child.stdout), 'line')) as [string];
  const url = line.replace('listening on ', '');
  const play = async (account: string) => (await post<{ joinUrl: string }>(`${url}/play?account=${account}`)).joinUrl;
  return { play, kill };
}

async function post<Answer>(url: string, body = {}, bearer = ''): Promise<Answer> {
  const headers = { 'Content-Type': 'application/json', ...(bearer && { Authorization: `Bearer ${bearer}` }) };
  const response = await fetch(url, { method: 'POST', headers, body: JSON.stringify(body) });
  expect(response.ok, url).toBe(true);
  return (await response.json()) as Answer;
}

async function enter(joinUrl?: string | null): Promise<Client> {
  const client = await join(joinUrl ?? '', { predict: false });
  onTestFinished(() => client.close());
  return client;
}

/** Waits until the API has the client's run as complete, and returns its id. */
async function completed(client: Client): Promise<string> {
  const id = client.welcome?.run ?? '';
  await expect.poll(async () => (await server.resultOf(id))?.outcome).toBe('complete');
  return id;
}

async function playAlone(account: string, practice = false): Promise<string> {
  const { seats } = await unwrap(api.POST('/runs', { body: { ...SHORT, seats: [{ account }], practice } }));
  return completed(await enter(seats[0]?.joinUrl));
}

async function playAsGuest(): Promise<string> {
  const { party, member } = await post<Membership>(`${server.url}/lobby/parties`, SHORT);
  const { joinUrl } = await post<PartyView>(`${server.url}/lobby/parties/${party}/start`, { bots: false }, member);
  return completed(await enter(joinUrl));
}

test('the example backend queues players, and pays those who earned it once', async () => {
  expect((await readFile(EXAMPLE, 'utf8')).split('\n').length).toBeLessThan(100);
  const project = await makeProject();
  const ledger = joinPath(project, 'ledger.json');
  const payments = async () => (JSON.parse(await readFile(ledger, 'utf8')) as { payments: object[] }).payments;
  const setQueue = (body: Schemas['Queue']) =>
    unwrap(api.PUT('/queues/{name}', { params: { path: { name: 'survival' } }, body }));

  // Ada asks twice. The bot is let in only when all three are waiting.
  const example = await startExample(project);
  await setQueue(SHORT);
  const asked = Promise.all(['ada', 'bob', 'kim', 'ada'].map(example.play));
  await expect
    .poll(async () => (await unwrap(api.GET('/queues'))).queues.find(({ name }) => name === 'survival')?.waiting)
    .toBe(3);
  await setQueue({ ...SHORT, params: { seconds: 20, enemies: 0 }, botsAfterS: 1 });
  const [ada, bob, kim] = (await Promise.all((await asked).slice(0, 3).map(enter))) as [Client, Client, Client];
  await expect.poll(() => bob.phase?.gate).toBe('live');
  bob.leave();
  const path = { id: kim.welcome?.run ?? '', seat: kim.welcome?.seat ?? -1 };
  await unwrap(api.DELETE('/runs/{id}/seats/{seat}', { params: { path } }));
  const [queued] = await Promise.all([completed(ada), playAlone('learner', true), playAsGuest()]);
  expect((await server.resultOf(queued))?.seats.filter(({ bot }) => bot)).toHaveLength(1);

  // Events are read in order, so a later run's payment shows that all before it were seen.
  const due = [{ run: queued, account: 'ada', coins: 100 }];
  const earn = async (account: string) => due.push({ run: await playAlone(account), account, coins: 100 });
  await earn('eve');
  await expect.poll(payments).toEqual(due);

  await example.kill();
  await earn('lee');
  const restarted = await startExample(project);
  await expect.poll(payments).toEqual(due);

  // A cursor that names no event, as after a restore, brings every event again.
  await restarted.kill();
  await writeFile(ledger, JSON.stringify({ cursor: '1', payments: due }));
  await earn('max');
  await startExample(project);
  await expect.poll(payments).toEqual(due);
});
