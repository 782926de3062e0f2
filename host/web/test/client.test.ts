import { randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Client, type ClientOptions, type Widget } from '../src/client/index.js';
import { FakeSocket } from './fake-socket.js';
import { ABILITIES, ground, HASTE, HOP, near, person, SCENE, state, WELCOME } from './fixtures.js';

const JOIN_URL = 'ws://game.test/rooms/r/ws?token=first';
const WASM = new URL('../src/client/prediction/movement.wasm', import.meta.url);

const sockets = FakeSocket.all;
let requests: string[];

const PATIENTLY = { interval: 5, timeout: 60_000 };
const socket = (index: number) => vi.waitUntil(() => sockets[index], PATIENTLY);

async function joined(options: ClientOptions = {}): Promise<[Client, FakeSocket]> {
  const joining = new Client(JOIN_URL, { WebSocket: FakeSocket, predict: false, ...options }).join();
  const link = await socket(sockets.length);
  link.admit();
  return [await joining, link];
}

beforeEach(() => {
  sockets.length = 0;
  requests = [];
  vi.useFakeTimers();
  vi.stubGlobal('fetch', (url: URL, { headers }: { headers: { Authorization: string } }) => {
    requests.push(`${url.href} ${headers.Authorization}`);
    return Promise.resolve(Response.json(url.pathname.endsWith('/scene') ? SCENE : ground()));
  });
});

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
  vi.restoreAllMocks();
});

test('the map is shown before the seat is taken', async () => {
  let socketsWhenShown = -1;
  const [, link] = await joined({ showMap: () => void (socketsWhenShown = sockets.length) });
  expect(socketsWhenShown).toBe(0);
  expect(requests).toEqual([
    'http://game.test/rooms/r/scene Bearer first',
    'http://game.test/rooms/r/assets/yard.json Bearer first',
    'http://game.test/rooms/r/assets/yard.glb Bearer first',
  ]);
  expect(link.url).toBe(`${JOIN_URL}&loads=1&follows=1`);
  await expect.poll(() => link.texts).toEqual([{ type: 'loaded', map: 'yard' }]);
});

test('a later map is reported as loaded only once it is shown', async () => {
  const building: (() => void)[] = [];
  const [client, link] = await joined({
    showMap: ({ name }) => (name === 'yard' ? undefined : new Promise((done) => building.push(done))),
  });
  link.say({ type: 'map', map: 'docks' });
  const finish = await vi.waitUntil(() => building[0], PATIENTLY);
  expect(client.map).toBeNull();
  expect(link.texts).not.toContainEqual({ type: 'loaded', map: 'docks' });
  finish();
  await expect.poll(() => link.texts.at(-1)).toEqual({ type: 'loaded', map: 'docks' });
});

test.each([
  [401, 'badToken'],
  [404, 'noSuchRoom'],
  [502, 'unreachable'],
])('a scene that answers %i is refused as %s', async (status, reason) => {
  vi.stubGlobal('fetch', () => Promise.resolve(Response.json({ code: 'CODE', message: 'why' }, { status })));
  await expect(new Client(JOIN_URL, { predict: false }).join()).rejects.toMatchObject({ reason, detail: 'why' });
});

test.each(['', 'https://game.test/?token=t', 'ws://game.test/rooms/r/ws', 'ws://'])(
  '"%s" is no join URL',
  async (url) => {
    await expect(new Client(url).join()).rejects.toMatchObject({ reason: 'badUrl' });
    expect(requests).toEqual([]);
  },
);

test.each([1006, 1012, 4408])('after close %i it comes back by the rejoin URL, with its input', async (code) => {
  const [client, link] = await joined();
  client.setInput({ fire: true });
  link.drop(code);
  expect(client.status).toEqual({ is: 'reconnecting', graceEndsAt: performance.now() + 60_000 });
  const next = await socket(1);
  next.admit();
  expect(next.url).toBe(`${WELCOME.rejoinUrl}&loads=1&follows=1`);
  expect(client.status.is).toBe('connected');
  expect(next.frames[0]).toEqual(Uint8Array.of(2, 1, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0));
});

test.each([
  [4401, 'badToken'],
  [4403, 'seatGone'],
  [4404, 'noSuchRoom'],
  [4409, 'replaced'],
  [4410, 'roomClosed'],
])('close %i is final', async (code, reason) => {
  const [client, link] = await joined();
  client.setInput({});
  link.drop(code);
  expect(client.status).toMatchObject({ is: 'closed', refusal: { reason } });
  expect(vi.getTimerCount()).toBe(0);
});

const HOUR_MS = 3_600_000;

type Answer = (signal?: AbortSignal) => Promise<Response>;
const refused: Answer = () => Promise.reject(new TypeError('fetch failed'));
const silence: Answer = (signal) =>
  new Promise((_, reject) => signal?.addEventListener('abort', () => reject(new Error('aborted'))));
const OUTAGES: [string, Answer][] = [
  ['refuses connections', refused],
  ['is behind a proxy that answers 502', () => Promise.resolve(new Response('Bad Gateway', { status: 502 }))],
  ['is behind a proxy that answers 404', () => Promise.resolve(new Response('no route', { status: 404 }))],
  ['is behind a maintenance page', () => Promise.resolve(new Response('<html>'))],
  ['is silent', silence],
];

/** Gives every request for `path` this answer, until `end`. `knocks` has the time of each. */
function outage(answer: Answer, path = ''): { knocks: number[]; end: () => void } {
  const [room, knocks] = [fetch, [] as number[]];
  vi.stubGlobal('fetch', (url: URL, init: { signal: AbortSignal }) => {
    if (!url.pathname.includes(path)) return room(url, init);
    knocks.push(performance.now());
    return answer(init.signal);
  });
  return { knocks, end: () => vi.stubGlobal('fetch', room) };
}

/** Breaks the link, and the socket that is tried at once in its place. */
async function lose(link: FakeSocket): Promise<void> {
  const next = sockets.length;
  link.drop(1006);
  (await socket(next)).drop(1006);
}

/** A client in a tab that had the seat before it was reloaded. */
function reloaded(options: ClientOptions = {}): Client {
  const storage = { getItem: () => WELCOME.rejoinUrl, setItem: () => undefined };
  return new Client(JOIN_URL, { WebSocket: FakeSocket, predict: false, storage, ...options });
}

const longestGap = (times: number[]) => Math.max(...times.slice(1).map((time, index) => time - (times[index] ?? 0)));

test.each(OUTAGES)('it outwaits the grace while the server %s, and spends no sockets on that', async (_, answer) => {
  const [client, link] = await joined();
  const { end } = outage(answer);
  await lose(link);
  await vi.advanceTimersByTimeAsync(300_000);
  expect([client.status.is, sockets.length]).toEqual(['reconnecting', 2]);
  end();
  (await socket(2)).admit();
  expect(client.status.is).toBe('connected');
});

test.each([0, 1500])('attempts that fail after %i ms start at most two seconds apart, for hours', async (ms) => {
  const [, link] = await joined();
  const { knocks } = outage((signal) => new Promise((done) => setTimeout(done, ms)).then(() => refused(signal)));
  await lose(link);
  const start = performance.now();
  await vi.advanceTimersByTimeAsync(2 * HOUR_MS);
  expect(longestGap([start, ...knocks, performance.now()])).toBeLessThanOrEqual(2000);
});

test.each([1006, 4408, 4429])('sockets that keep closing with %i are tried beyond the grace', async (code) => {
  const [client] = await joined();
  for (let index = 0; performance.now() < 100_000; index++) {
    (await socket(index)).drop(code);
    await vi.advanceTimersByTimeAsync(2000);
  }
  expect(client.status.is).toBe('reconnecting');
});

test('the server that is back says whether the seat is gone', async () => {
  const [client, link] = await joined();
  outage(() => Promise.resolve(Response.json({ code: 'NOT_FOUND', message: 'why' }, { status: 404 })));
  await lose(link);
  (await socket(2)).drop(4404);
  expect(client.status).toMatchObject({ is: 'closed', refusal: { reason: 'noSuchRoom' } });
});

/** A client that is waiting for its server, for each way of getting there. */
const WAITERS: [string, (answer: Answer) => Promise<Client>][] = [
  [
    'a drop',
    async (answer) => {
      const [client, link] = await joined();
      outage(answer);
      await lose(link);
      return client;
    },
  ],
  [
    'a reload',
    (answer) => {
      outage(answer);
      const client = reloaded();
      client.join().catch(() => undefined);
      return Promise.resolve(client);
    },
  ],
];

test.each(WAITERS)('after %s it gives up when the rejoin URL has expired', async (_, wait) => {
  const client = await wait(refused);
  await vi.advanceTimersByTimeAsync(1000);
  const start = Date.now();
  const skipTo = (hours: number) =>
    vi.spyOn(performance, 'now').mockImplementation(() => hours * HOUR_MS + Date.now() - start);
  skipTo(47.9);
  await vi.advanceTimersByTimeAsync(2000);
  expect(client.status.is).toBe('reconnecting');
  skipTo(48.1);
  await vi.advanceTimersByTimeAsync(2000);
  expect(client.status).toMatchObject({ is: 'closed', refusal: { reason: 'connectionLost' } });
  expect(vi.getTimerCount()).toBe(0);
});

test.each(WAITERS.flatMap(([name, wait]) => [refused, silence].map((answer) => [name, wait, answer] as const)))(
  'leaving while it waits after %s leaves nothing running (%#)',
  async (_, wait, answer) => {
    const client = await wait(answer);
    await vi.advanceTimersByTimeAsync(100_000);
    client.leave();
    await vi.advanceTimersByTimeAsync(0);
    expect(client.status).toMatchObject({ is: 'closed', refusal: { reason: 'left' } });
    expect(vi.getTimerCount()).toBe(0);
  },
);

test.each(OUTAGES)('a reloaded page waits while the server %s', async (_, answer) => {
  const { end } = outage(answer);
  const client = reloaded();
  const joining = client.join();
  await vi.advanceTimersByTimeAsync(300_000);
  expect(client.status.is).toBe('reconnecting');
  end();
  (await socket(0)).admit();
  expect((await joining).status.is).toBe('connected');
});

test('with `waitForServer` a first join outlasts a failed download and a failed socket', async () => {
  const { knocks, end } = outage(refused, '/assets/');
  const joining = new Client(JOIN_URL, { WebSocket: FakeSocket, predict: false, waitForServer: true }).join();
  await vi.waitUntil(() => knocks.length > 1, PATIENTLY);
  end();
  (await socket(0)).drop(1006);
  (await socket(1)).admit();
  expect((await joining).status.is).toBe('connected');
});

test('without it, a first join fails at once', async () => {
  const joining = new Client(JOIN_URL, { WebSocket: FakeSocket, predict: false }).join();
  (await socket(0)).drop(1006);
  await expect(joining).rejects.toMatchObject({ reason: 'unreachable' });
  outage(refused);
  await expect(reloaded({ waitForServer: false }).join()).rejects.toMatchObject({ reason: 'unreachable' });
});

test.each(OUTAGES.filter(([name]) => !name.includes('maintenance')))(
  'a later map is fetched again if the server %s',
  async (_, answer) => {
    const [client, link] = await joined();
    const { knocks, end } = outage(answer);
    link.say({ type: 'map', map: 'docks' });
    await vi.waitUntil(() => knocks.length > 0, PATIENTLY);
    end();
    await lose(link);
    const next = await socket(2);
    next.say({ type: 'welcome', ...WELCOME, scene: { ...SCENE, map: 'docks' } });
    for (let second = 0; second < 25; second++) {
      next.say({ type: 'state', ...state(6 + second) });
      await vi.advanceTimersByTimeAsync(1000);
    }
    await expect.poll(() => client.map).toBe('docks');
    expect(next.texts).toContainEqual({ type: 'loaded', map: 'docks' });
  },
);

test('a silent link is replaced', async () => {
  const [client, link] = await joined();
  await vi.advanceTimersByTimeAsync(7000);
  expect([link.closed, client.status.is, sockets.length]).toEqual([true, 'reconnecting', 2]);
});

test('a paused level room may be silent', async () => {
  const [client, link] = await joined();
  link.say({ type: 'welcome', ...WELCOME, run: null });
  client.pause(true);
  await vi.advanceTimersByTimeAsync(60_000);
  expect([link.closed, client.status.is]).toEqual([false, 'connected']);
});

test('a reloaded page uses the rejoin URL that the last one stored', async () => {
  const kept = new Map<string, string>();
  const storage = { getItem: (key: string) => kept.get(key) ?? null, setItem: kept.set.bind(kept) };
  await joined({ storage });
  const [, link] = await joined({ storage });
  expect(link.url).toBe(`${WELCOME.rejoinUrl}&loads=1&follows=1`);
  expect(requests).toContain('http://game.test/rooms/r/scene Bearer again');
});

test('messages and frames of unknown types are ignored, and a broken frame ends the connection', async () => {
  const [client, link] = await joined();
  link.onmessage?.({ data: '{"type":"fromTheFuture"}' });
  link.onmessage?.({ data: Uint8Array.of(99).buffer });
  expect(client.status.is).toBe('connected');
  link.onmessage?.({ data: Uint8Array.of(1, 0).buffer });
  expect(client.status).toMatchObject({ is: 'closed', refusal: { reason: 'malformed' } });
});

test('a key goes out at once, and a turning look about 30 times a second', async () => {
  const [client, link] = await joined();
  for (let ms = 0; ms < 1000; ms += 4) {
    client.setInput({ look: [ms / 1000, 0] });
    vi.advanceTimersByTime(4);
  }
  const sent = link.frames.length;
  expect(sent).toBeGreaterThanOrEqual(29);
  expect(sent).toBeLessThanOrEqual(35);
  client.setInput({ jump: true });
  client.setInput({ move: [0, 1] });
  expect(link.frames.slice(sent).map((frame) => [frame[1], frame[3]])).toEqual([
    [2, 0],
    [0, 127],
  ]);
});

/** Whether a key moves the player of a client that hears nothing more from the server. */
function predicts(client: Client, link: FakeSocket): boolean {
  link.say({ type: 'state', ...state(6, { you: 1, entities: [person(1, [0, 0, 0], { seat: 0 })] }) });
  client.setInput({ move: [0, 1] });
  vi.advanceTimersByTime(300);
  return (client.view().you?.position[2] ?? NaN) !== 0;
}

/** Answers for the wasm with `answer`, and for the room as before. Returns the option that asks for it so. */
function serveWasm(answer: () => Promise<Response>): ClientOptions {
  const [room, movementUrl] = [fetch, `http://game.test/${randomUUID()}.wasm`];
  vi.stubGlobal('fetch', (url: string | URL, init: RequestInit) => (url === movementUrl ? answer() : room(url, init)));
  return { predict: undefined, movementUrl };
}

test('a client predicts as soon as it has joined', async () => {
  const joining = new Client(JOIN_URL, { WebSocket: FakeSocket }).join();
  // On the real clock: waiting on the fake one could use up the time that the wasm is given.
  while (!sockets[0]) await readFile(WASM);
  sockets[0].admit();
  expect(predicts(await joining, sockets[0])).toBe(true);
});

test('with `predict: false` the wasm is never fetched, and rays still work', async () => {
  const answer = vi.fn(async () => new Response(await readFile(WASM)));
  const [client, link] = await joined({ ...serveWasm(answer), predict: false });
  expect(predicts(client, link)).toBe(false);
  expect(client.view().raycast({ origin: [5, 2, 0], direction: [0, -1, 0] }, 9)?.distance).toBe(2);
  expect(answer).not.toHaveBeenCalled();
});

test.each([
  ['is missing', () => Promise.resolve(new Response('', { status: 404 }))],
  ['is no wasm', () => Promise.resolve(new Response('<html>'))],
  ['is out of reach', () => Promise.reject(new TypeError('offline'))],
])('if the wasm %s, the game goes on unpredicted', async (_, answer) => {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => undefined);
  const [client, link] = await joined(serveWasm(answer));
  await vi.waitUntil(() => warn.mock.calls.length === 1, PATIENTLY);
  expect([predicts(client, link), client.status.is]).toEqual([false, 'connected']);
});

test('a slow wasm does not keep the player out, and is used once it has come', async () => {
  let arrive: (response: Response) => void = () => undefined;
  const joining = joined(serveWasm(() => new Promise((resolve) => (arrive = resolve))));
  while (!sockets[0]) await vi.advanceTimersByTimeAsync(100);
  const [client, link] = await joining;
  expect(predicts(client, link)).toBe(false);
  arrive(new Response(await readFile(WASM)));
  await vi.waitUntil(() => predicts(client, link), PATIENTLY);
});

test('what is usable is kept until the next welcome', async () => {
  const [client, link] = await joined();
  link.say({ type: 'usable', usable: { entity: 4, verb: 'enter' } });
  expect(client.usable).toEqual({ entity: 4, verb: 'enter' });
  link.admit();
  expect(client.usable).toBeNull();
});

test('a turn sets the look and keeps the keys, and a later look counts as having seen it', async () => {
  const [client, link] = await joined({ protocol: 'runhost.json.v1' });
  const heard = vi.fn();
  client.on('turn', heard);
  client.setInput({ move: [0, 1], look: [1, 1] });
  vi.advanceTimersByTime(50);
  link.say({ type: 'turn', yaw: Math.PI / 2 });
  link.say({ type: 'state', ...state(6) });
  expect(heard).toHaveBeenCalledExactlyOnceWith({ type: 'turn', yaw: Math.PI / 2 });
  expect(link.texts.at(-1)).toMatchObject({ move: [0, 1], look: [Math.PI / 2, 0] });

  expect(client.view().tick).toBeLessThan(5);
  client.setInput({ look: [-Math.PI / 2, 0], fire: true });
  expect(link.texts.at(-1)).toMatchObject({ look: [-Math.PI / 2, 0], seenTick: 6 });
});

test.each([
  [undefined, ['runhost.bin.v2', 'runhost.bin.v1']],
  ['runhost.bin.v1', 'runhost.bin.v1'],
] as const)('with the protocol %s it offers %s', async (protocol, offer) => {
  const [, link] = await joined({ protocol });
  expect(link.offer).toEqual(offer);
});

test('a socket class that takes only one subprotocol is offered v1', async () => {
  class Strict extends FakeSocket {
    constructor(url: string, protocol: unknown) {
      if (typeof protocol !== 'string') throw new SyntaxError('not a subprotocol');
      super(url, protocol);
    }
  }
  const [, link] = await joined({ WebSocket: Strict });
  expect(link.offer).toBe('runhost.bin.v1');
});

test('a server that chose v1 is sent no verbs, and JSON has them all', async () => {
  const input = { fire: true, sprint: true, crouch: true, reload: true, weapon: 2, abilities: ['haste'] };
  const [client, link] = await joined();
  link.protocol = 'runhost.bin.v1';
  client.setInput(input);
  expect(link.frames.map((frame) => [frame[0], frame[1], frame.length])).toEqual([[2, 1, 16]]);

  const [jsonClient, jsonLink] = await joined({ protocol: 'runhost.json.v1' });
  jsonClient.setInput(input);
  expect(jsonLink.texts).toContainEqual(expect.objectContaining({ ...input, abilities: HASTE }));
});

test('taps within one instant are all sent, each with the move of its moment', async () => {
  const [client, link] = await joined();
  const taps = [{}, { abilities: ['hop'] }, {}, { reload: true }, {}, { weapon: 2 }, {}];
  taps.forEach((tap, index) => client.setInput({ move: [0, (100 + index) / 127], ...tap }));
  expect(link.frames.map((frame) => [frame[3], ...frame.subarray(16)])).toEqual([
    [100],
    [101, 0, 0, HOP, 0],
    [102],
    [103, 4, 0, 0, 0],
    [104],
    [105, 0, 2, 0, 0],
    [106],
  ]);
});

test('an input that is set once is repeated with the tick that is seen by then', async () => {
  const [client, link] = await joined({ protocol: 'runhost.json.v1' });
  client.setInput({ use: true });
  await vi.advanceTimersByTimeAsync(3000);
  expect(link.texts.at(-1)).toMatchObject({
    use: true,
    seenTick: expect.toSatisfy((tick: number) => tick > 150) as unknown,
  });
});

test('an ability that is held from before the welcome is sent', async () => {
  const client = new Client(JOIN_URL, { WebSocket: FakeSocket, predict: false });
  client.setInput({ abilities: ['haste'] });
  void client.join();
  const link = await socket(0);
  link.admit();
  expect(link.frames.map((frame) => frame[18])).toEqual([HASTE]);
});

test("the gear is the pawn's kind's until the server says otherwise, and again on a new connection", async () => {
  const [client, link] = await joined();
  const inHand: unknown[] = [];
  client.on('gear', ({ weapons, selected }) => inHand.push(weapons[selected]));
  const soldier = { entities: [person(1, [0, 0, 0], { kind: 'soldier', seat: 0 })] };
  for (const tick of [6, 9]) link.say({ type: 'state', ...state(tick, soldier) });
  expect(client.gear.abilities).toEqual(ABILITIES.map((ability) => ({ ...ability, allowed: true, readyTick: null })));

  const [rifle, knife] = [
    { name: 'rifle', loaded: null, spare: null },
    { name: 'knife', loaded: 1, spare: 2 },
  ];
  const abilities = [
    { allowed: false, readyTick: null },
    { allowed: true, readyTick: 99 },
  ];
  link.say({ type: 'gear', weapons: [rifle, knife], selected: 1, reloadedTick: null, abilities });
  expect(client.gear.abilities).toMatchObject([
    { name: 'hop', allowed: false },
    { name: 'haste', readyTick: 99 },
  ]);

  link.drop(1006);
  (await socket(1)).say({ type: 'welcome', ...WELCOME });
  expect(inHand).toEqual([rifle, knife, rifle]);
});

test('widgets keep their places, can be chosen from, and are gone on a new connection', async () => {
  const [client, link] = await joined();
  const counter = (key: string, value: number): Widget => ({ key, kind: 'counter', label: key, value, total: null });
  const shown: (readonly Widget[])[] = [];
  client.on('widgets', () => shown.push(client.widgets));
  const first = ['a', 'b', 'c'].map((key) => counter(key, 0));
  link.say({ type: 'widgets', set: first, removed: [] });
  link.say({ type: 'widgets', set: [counter('d', 1), counter('a', 1)], removed: ['b'] });
  client.choose('shop', 'hat');
  expect(link.texts).toContainEqual({ type: 'choose', key: 'shop', id: 'hat' });
  link.drop(1006);
  (await socket(1)).admit();
  expect(shown).toEqual([first, [counter('a', 1), counter('c', 0), counter('d', 1)], []]);
});

test("a property is the entity's own, else its kind's, else the usual", async () => {
  const [client] = await joined();
  const soldier = person(1, [0, 0, 0], { kind: 'soldier', properties: { crouch: 0, jumpSpeed: 9 } });
  const names = ['crouch', 'jumpSpeed', 'sprint', 'speed', 'gravity'] as const;
  expect(names.map((name) => client.view().propertyOf(soldier, name))).toEqual([0, 9, 1.5, 6, 1]);
});

test("a person holds its kind's weapon, unless the state names another or none", async () => {
  const [client] = await joined();
  const held = (weapon?: string) => client.view().weaponOf(person(1, [0, 0, 0], { kind: 'soldier', weapon }));
  expect([held(), held('knife'), held('')]).toEqual([SCENE.kinds.weapons.rifle, SCENE.kinds.weapons.knife, null]);
});

test.each([
  ['r', 3, null],
  ['replay', 60, expect.objectContaining({ rate: 1 })],
])('a second into a pause of the room %s, the view is of tick %i', async (room, tick, resumed) => {
  const [client, link] = await joined();
  const playback = { type: 'playback', seat: 0, tick: 3, recordedTick: 3 } as const;
  link.say({ type: 'welcome', ...WELCOME, room });
  link.say({ ...playback, rate: 0 });
  link.say({ type: 'state', ...state(3) });
  vi.advanceTimersByTime(1000);
  expect([client.show.rate, client.view().tick]).toEqual(near([0, tick]));
  link.say({ ...playback, rate: 1 });
  expect(client.show.playback).toEqual(resumed);
});
