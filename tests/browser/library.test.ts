/** The client library in Node, against the real server. These need no browser. */

import { execFile } from 'node:child_process';
import { mkdir, mkdtemp, readdir, readFile, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join as joinPath, resolve } from 'node:path';
import { promisify } from 'node:util';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import {
  Client,
  type Entity,
  type Input,
  type JsonValue,
  type PartState,
  type Protocol,
  type State,
} from '../../host/web/src/client/index.js';
import { quietRun, Server } from './support/server.js';

const run = promisify(execFile);
const ROOT = resolve(import.meta.dirname, '../..');

let server: Server;
beforeAll(async () => {
  server = await Server.start();
  return () => server.stop();
});

/** A client, and each state that it has had by its tick. */
type Player = [Client, Map<number, State>];

async function recordStates(joinUrl: string, protocol: Protocol): Promise<Player> {
  const [client, states] = [new Client(joinUrl, { protocol }), new Map<number, State>()];
  client.on('state', (state) => states.set(state.tick, state));
  onTestFinished(() => client.close());
  return [await client.join(), states];
}

/** Matches a point that is within half a step of the binary protocol's grid. */
const onGrid = (point: number[], leewayM = 0) =>
  point.map((metres): unknown =>
    expect.toSatisfy((other: number) => Math.abs(other - metres) < 0.5 / 128 + 1e-4 + leewayM),
  );

/** Every entity here reaches at least this far from its position. */
const LEAST_RADIUS_M = 0.4;

function quantized({ position, rotation, ...rest }: Entity, leewayM = 0): object {
  const most = Math.PI / 4096 + 1e-4 + leewayM / LEAST_RADIUS_M;
  const near = (angle: number) => (other: number) => Math.cos(other - angle) > Math.cos(most);
  return {
    ...rest,
    position: onGrid(position, leewayM),
    rotation: rotation.map((angle): unknown => expect.toSatisfy(near(angle))),
  };
}

/** What v2 may make of exact entities: beyond 8 m from its player, they may be off by a thousandth of the rest. */
function seenInV2(entities: Entity[], state?: State): object[] {
  const eye = entities.find(({ id }) => id === (state?.watching ?? state?.you))?.position;
  const distanceTo = ([x, y, z]: Entity['position']) => (eye ? Math.hypot(x - eye[0], y - eye[1], z - eye[2]) : 0);
  return entities.map((entity) => quantized(entity, Math.max(0, distanceTo(entity.position) - 8) / 1000));
}

test.each(['runhost.bin.v1', 'runhost.bin.v2'] as const)('%s and JSON clients see the same fight', async (protocol) => {
  const seats = [{ account: 'a' }, { account: 'b' }, { account: 'c', bot: true }];
  const { joinUrl } = await server.openRun({ mission: 'hold-out', seats, seed: 1 });
  const [binaryClient, binary] = await recordStates(joinUrl(0), protocol);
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
    const expected = protocol === 'runhost.bin.v2' ? seenInV2(entities, got) : entities.map((one) => quantized(one));
    expect(got?.entities, `tick ${tick}`).toEqual(expected);
    expect(got?.shots).toEqual(shots.map((shot) => ({ ...shot, from: onGrid(shot.from), to: onGrid(shot.to) })));
    expect(got?.parts).toEqual(parts.map((part) => ({ ...part, offset: onGrid(part.offset) })));
  }
});

const FAIR = `
box at 0 -1 0 size 200 1 200
part wheel at 20 1 0 size 8 1 2
part gate at -20 0 0 size 4 3 1
spawn at 0 0 0 repeat 4 step 3 0 0
`;
const FAIR_KINDS = `
[people.player]
crouch = 0.5
weapons = ["sling", "bat"]

[props.ball]
shape = "ball"

[weapons]
sling = { damage = 1, magazine = 3, reloadS = 0.1, ammo = 9 }
bat = { damage = 1, range = 2, arc = 2 }

[abilities]
wave = { label = "Wave", key = "Q" }
shout = { label = "Shout", key = "G", cooldownS = 600 }
`;

/** A live run of the probe, with a client for each protocol. */
async function atTheFair(...protocols: Protocol[]) {
  const seats = protocols.map((account) => ({ account }));
  const { joinUrl } = await server.openRun({ mission: await server.publishProbeOn(FAIR, FAIR_KINDS), seats });
  const players = await Promise.all(protocols.map((protocol, seat) => recordStates(joinUrl(seat), protocol)));
  await expect.poll(() => players.every(([client]) => client.phase?.gate === 'live')).toBe(true);
  return players;
}

const tell = (client: Client, ...commands: JsonValue[][]) => client.action('commands', commands);

function quantizedPart({ offset, turn, ...rest }: PartState): object {
  const rotation = turn?.rotation.map((number): unknown => expect.closeTo(number, 3));
  return { ...rest, offset: onGrid(offset), turn: turn && { rotation, pivot: onGrid(turn.pivot) } };
}

test('v2 tells what JSON does, and v1 all but what is new', async () => {
  const [[, json], [client, v2], [old, v1]] = (await atTheFair(
    'runhost.json.v1',
    'runhost.bin.v2',
    'runhost.bin.v1',
  )) as [Player, Player, Player];
  client.setInput({ crouch: true, weapon: 2, abilities: ['shout'] });
  old.setInput({ move: [0, 0.1], crouch: true });
  tell(
    client,
    ['move-part', 'wheel', { spin: [0.5, 3, 0], pivot: [19, 1, 0] }],
    ['slide', 'gate', [0, 2, 0], 1],
    ['prop', 'ball', [0, 3, -30]],
    ['set', 'e0', 'gravity', 0.25],
    ['disguise', 'pawn0', 'ball'],
    ['explode', [1, 0.2, -30], 6.5, 0, 5],
  );
  // A welcome's state is of that instant, under the last tick's number, so it can differ from the others' of that tick.
  const lastWelcome = Math.max(...[json, v2, v1].map((states) => Math.min(...states.keys())));
  const shared = () => [...json.values()].filter(({ tick }) => tick > lastWelcome && v2.has(tick) && v1.has(tick));
  // More than a frame's number counts to.
  await expect.poll(() => v2.size).toBeGreaterThan(260);

  expect(client.state?.own).toMatchObject({ abilitiesDown: 2, abilitiesActive: 2, abilitiesBlocked: 2 });
  for (const traits of [{ disguise: 'ball' }, { crouching: true, weapon: 'bat' }, { properties: { gravity: 0.25 } }]) {
    expect(client.state?.entities).toContainEqual(expect.objectContaining(traits));
  }
  expect(client.state?.parts).toContainEqual(expect.objectContaining({ turn: expect.anything() as unknown }));
  const blastsIn = (states: Map<number, State>) => [...states.values()].flatMap(({ blasts = [] }) => blasts);
  const position = onGrid(blastsIn(json)[0]?.position ?? []);
  expect([blastsIn(v2), blastsIn(v1)]).toEqual([[{ position, radius: 6.5 }], []]);
  const unknownToV1 = { crouching: undefined, disguise: undefined, weapon: undefined, properties: undefined };
  for (const { tick, entities, parts, step } of shared()) {
    expect(v2.get(tick)?.entities, `tick ${tick}`).toEqual(seenInV2(entities, v2.get(tick)));
    expect(v2.get(tick)?.parts).toEqual(parts.map(quantizedPart));
    expect(v2.get(tick)?.step).toBe(step);
    expect(v1.get(tick)?.entities).toEqual(entities.map((entity) => quantized({ ...entity, ...unknownToV1 })));
    expect(v1.get(tick)?.parts).toEqual(parts.map((part) => quantizedPart({ ...part, turn: undefined })));
  }
});

test.each(['runhost.bin.v2', 'runhost.json.v1'] as const)(
  'over %s, taps that take no time all count',
  async (protocol) => {
    const [[client]] = (await atTheFair(protocol)) as [Player];
    const tap = (input: Partial<Input>) => [input, {}].forEach((each) => client.setInput(each));
    tell(client, ['ammo', 'pawn0', 'sling', 1, 9]);
    await expect.poll(() => client.gear.weapons[0]).toEqual({ name: 'sling', loaded: 1, spare: 9 });
    tap({ reload: true });
    await expect.poll(() => client.gear.weapons[0]).toEqual({ name: 'sling', loaded: 3, spare: 7 });
    tap({ weapon: 2 });
    tap({ abilities: ['shout'] });
    await expect
      .poll(() => client.gear)
      .toMatchObject({
        selected: 1,
        abilities: [
          { name: 'wave', readyTick: null },
          { name: 'shout', readyTick: expect.any(Number) as unknown },
        ],
      });
  },
);

test('a choice reaches the server, which takes the answered widget away', async () => {
  const [[client]] = (await atTheFair('runhost.bin.v2')) as [Player];
  const keys = () => client.widgets.map(({ key }) => key);
  tell(client, ['menu-once', 'all', 'hats', 'Hats', ['cap', 'fez']], ['counter', 'all', 'coins', 3]);
  await expect.poll(keys).toEqual(['hats', 'coins']);
  client.choose('hats', 'fez');
  await expect.poll(keys).toEqual(['coins']);
});

test('a client has its seat again after an outage that outlasts the grace', async () => {
  const mortal = await Server.start();
  onTestFinished(() => mortal.stop());
  const { joinUrl } = await mortal.openRun(quietRun('Ada'));
  const [client] = await recordStates(joinUrl(0), 'runhost.bin.v2');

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
