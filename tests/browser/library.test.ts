/** The client library in Node, against the real server. These need no browser. */

import { execFile } from 'node:child_process';
import { mkdir, mkdtemp, readdir, readFile, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join as joinPath, resolve } from 'node:path';
import { promisify } from 'node:util';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { Client, type Entity, type Protocol, type State } from '../../host/web/src/client/index.js';
import { quietRun, Server } from './support/server.js';

const run = promisify(execFile);
const ROOT = resolve(import.meta.dirname, '../..');

let server: Server;
beforeAll(async () => {
  server = await Server.start();
  return () => server.stop();
});

async function recordStates(joinUrl: string, protocol: Protocol): Promise<[Client, Map<number, State>]> {
  const [client, states] = [new Client(joinUrl, { protocol }), new Map<number, State>()];
  client.on('state', (state) => states.set(state.tick, state));
  onTestFinished(() => client.close());
  return [await client.join(), states];
}

/** Matches a point that is within half a step of the binary protocol's grid. */
const onGrid = (point: number[]) =>
  point.map((metres): unknown => expect.toSatisfy((other: number) => Math.abs(other - metres) < 0.5 / 128 + 1e-4));

function quantized({ position, rotation, ...rest }: Entity): object {
  const near = (angle: number) => (other: number) => Math.cos(other - angle) > Math.cos(Math.PI / 4096 + 1e-4);
  return {
    ...rest,
    position: onGrid(position),
    rotation: rotation.map((angle): unknown => expect.toSatisfy(near(angle))),
  };
}

test('binary and JSON clients see the same world', async () => {
  const seats = [{ account: 'a' }, { account: 'b' }, { account: 'c', bot: true }];
  const { joinUrl } = await server.openRun({ mission: 'hold-out', seats, seed: 1 });
  const [binaryClient, binary] = await recordStates(joinUrl(0), 'runhost.bin.v1');
  const [jsonClient, json] = await recordStates(joinUrl(1), 'runhost.json.v1');
  binaryClient.setInput({ move: [0, 0.2], look: [1, 0.8], jump: true, fire: true });
  jsonClient.setInput({ move: [0.2, 0], look: [-3, -0.3] });
  // A newcomer's first state has its new pawn in it, and the others may have been sent that tick without.
  const shared = () => [...json.values()].slice(1).filter(({ tick }) => binary.has(tick));
  const fighting = ({ entities }: State) =>
    entities.some(({ hostile, health = 0, maxHealth = 0 }) => hostile && health < maxHealth);
  await expect.poll(() => shared().filter(fighting).length).toBeGreaterThan(20);

  expect(shared().flatMap(({ shots }) => shots)).not.toEqual([]);
  for (const { tick, entities, shots, parts } of shared()) {
    const got = binary.get(tick);
    expect(got?.entities, `tick ${tick}`).toEqual(entities.map(quantized));
    expect(got?.shots).toEqual(shots.map((shot) => ({ ...shot, from: onGrid(shot.from), to: onGrid(shot.to) })));
    expect(got?.parts).toEqual(parts.map((part) => ({ ...part, offset: onGrid(part.offset) })));
  }
});

test('a client has its seat again after an outage that outlasts the grace', async () => {
  const mortal = await Server.start();
  onTestFinished(() => mortal.stop());
  const { joinUrl } = await mortal.openRun(quietRun('Ada'));
  const [client] = await recordStates(joinUrl(0), 'runhost.bin.v1');

  await mortal.kill();
  await expect.poll(() => client.status.is).toBe('reconnecting');
  // For the client, an hour passes.
  const realNow = performance.now.bind(performance);
  vi.spyOn(performance, 'now').mockImplementation(() => realNow() + 3_600_000);
  const knocks = vi.spyOn(globalThis, 'fetch');
  onTestFinished(() => void vi.restoreAllMocks());
  await expect.poll(() => knocks.mock.calls.length > 1 || client.status.is === 'closed').toBe(true);
  expect(client.status.is).toBe('reconnecting');

  await mortal.restart();
  await expect.poll(() => client.status.is).toBe('connected');
  await expect.poll(() => client.roster.seats[0]?.state).toBe('present');
});

/** Prints how far a key has moved it in its own view, before the server can have answered. */
const WALKER = `
import { distance, join } from 'runhost-client';
const client = await join(process.argv[2]);
while (!client.view().you || client.state.own.held) await new Promise((resolve) => client.on('state', resolve));
const start = client.view().you.position;
client.setInput({ move: [0, 1] });
Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 300);
console.log(distance(start, client.view().you.position));
client.close();
`;

test('the packed library predicts, and the bot in the manual plays a run on it', async () => {
  const project = await mkdtemp(joinPath(tmpdir(), 'runhost-bot-'));
  onTestFinished(() => rm(project, { recursive: true, force: true }));
  const installed = joinPath(project, 'node_modules/runhost-client');
  await mkdir(installed, { recursive: true });
  await run('npm', ['pack', '--pack-destination', project], { cwd: joinPath(ROOT, 'host/web') });
  const tarball = (await readdir(project)).find((name) => name.endsWith('.tgz')) ?? '';
  await run('tar', ['-xzf', tarball, '-C', installed, '--strip-components=1'], { cwd: project });
  await symlink(joinPath(ROOT, 'host/web/node_modules/ws'), joinPath(project, 'node_modules/ws'));
  expect(await readdir(joinPath(installed, 'dist/client'))).toContain('index.d.ts');

  await writeFile(joinPath(project, 'walker.mjs'), WALKER);
  const walk = await server.openRun(quietRun('Ada'));
  const walked = await run(process.execPath, ['walker.mjs', walk.joinUrl(0)], { cwd: project });
  expect(walked.stderr).toBe('');
  expect(Number(walked.stdout)).toBeGreaterThan(0.5);

  const bot =
    /^```js\n(\/\/ bot\.mjs[^]*?)^```/m.exec(await readFile(joinPath(ROOT, 'docs/client.md'), 'utf8'))?.[1] ?? '';
  expect(bot.trimEnd().split('\n').length).toBeLessThanOrEqual(30);
  await writeFile(joinPath(project, 'bot.mjs'), bot);
  const params = { seconds: 15, enemies: 1 };
  const { id, joinUrl } = await server.openRun({ mission: 'hold-out', seats: [{ account: 'bot' }], params, seed: 1 });
  const { stdout } = await run(process.execPath, ['bot.mjs', joinUrl(0)], { cwd: project });

  expect(stdout).toContain('complete');
  await expect.poll(async () => (await server.resultOf(id))?.seats[0]?.scores.kills).toBeGreaterThan(0);
});
