import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { Client, type ClientOptions, type Status } from '../src/client/index.js';
import { offerOf } from '../src/client/web-transport/offer.js';
import { FakeSocket } from './fake-socket.js';
import { FakeSession, HASH, inputsOf, joinUrlAt, ping, stateDatagram } from './fake-web-transport.js';
import { ground, SCENE, WELCOME } from './fixtures.js';

const JOIN_URL = joinUrlAt('ws://game.test:7400');
const ELSEWHERE = joinUrlAt('ws://other.test:7400');
const FIND_URL = 'http://api.test/find';
const sockets = FakeSocket.all;
let fetched: string[];
let isServerUp: boolean;

const pass = (ms: number) => vi.advanceTimersByTimeAsync(ms);
const fileAt = (path: string) => (path.endsWith('/scene') ? SCENE : ground());

/** Lets all that is under way go on until there is a value, and no time pass. */
async function soon<T>(value: () => T | null | undefined): Promise<T> {
  for (let turn = 0; turn < 10_000; turn++) {
    await pass(0);
    const found = value();
    if (found) return found;
  }
  throw new Error(`never: ${value.toString()}`);
}

const asking = (index: number) => soon(() => FakeSession.all[index]?.seat && FakeSession.all[index]);
const socket = (index: number) => soon(() => sockets[index]);
const seqsIn = (datagram: Uint8Array | undefined) => datagram && inputsOf(datagram).inputs.map(({ seq }) => seq);

function start(options: ClientOptions = {}, url = JOIN_URL): [Client, Promise<Client>] {
  const client = new Client(url, { predict: false, ...options });
  const joining = client.join();
  joining.catch(() => undefined);
  return [client, joining];
}

async function joined(options: ClientOptions = {}, first = 1): Promise<[Client, FakeSession]> {
  const [client, joining] = start(options);
  const session = await asking(0);
  session.admit(JOIN_URL, first, FIND_URL);
  await joining;
  await soon(() => session.seat?.texts.length === 2);
  return [client, session];
}

function statusesOf(client: Client): Status[] {
  const statuses: Status[] = [];
  client.on('status', (status) => statuses.push(status));
  return statuses;
}

beforeEach(() => {
  [fetched, isServerUp, sockets.length] = [[], true, 0];
  Object.assign(FakeSession, { all: [], udp: 'works', serve: (path: string) => [200, fileAt(path)] });
  vi.useFakeTimers();
  vi.stubGlobal('WebSocket', FakeSocket);
  vi.stubGlobal('WebTransport', FakeSession);
  vi.stubGlobal('fetch', (url: URL | string) => {
    fetched.push(String(url));
    if (url === FIND_URL) return Promise.resolve(Response.json({ joinUrl: ELSEWHERE }));
    return isServerUp ? Promise.resolve(Response.json(fileAt(String(url)))) : Promise.reject(new TypeError('failed'));
  });
});

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

describe('choosing', () => {
  test.each([
    ['ws://game.test', undefined, 'game.test:80'],
    ['wss://game.test/eu/1', undefined, 'game.test:443'],
    ['ws://[::1]:7400', undefined, '[::1]:7400'],
    ['wss://game.test/eu/1', '10.0.0.1:7001', '10.0.0.1:7001'],
  ])('a join URL at %s with the address %s has its session at %s', (origin, address, expected) => {
    expect(offerOf(joinUrlAt(origin, address))?.url).toContain(`https://${expected}/rooms/r/wt?token=head.`);
  });

  test('the session opens while the map loads, and asks for the seat only then', async () => {
    let whenShown: unknown;
    const [client, session] = await joined({ showMap: () => void (whenShown = FakeSession.all.map((it) => it.seat)) });
    expect([whenShown, client.transport, sockets]).toEqual([[null], 'webTransport', []]);
    expect(session.options).toMatchObject({
      serverCertificateHashes: [{ algorithm: 'sha-256', value: Uint8Array.from(HASH) }],
    });
    expect(session.seat?.texts).toEqual([
      { type: 'join', loads: true, follows: true },
      { type: 'loaded', map: 'yard' },
    ]);
  });

  test.each<[string, ClientOptions, string]>([
    ['a token that offers nothing', {}, WELCOME.rejoinUrl],
    ['the option', { transport: 'webSocket' }, JOIN_URL],
    ['another protocol', { protocol: 'runhost.json.v1' }, JOIN_URL],
    ['a socket class', { WebSocket: FakeSocket }, JOIN_URL],
  ])('with %s it takes a WebSocket', async (_, options, url) => {
    const [client] = start(options, url);
    (await socket(0)).admit();
    expect([client.transport, FakeSession.all]).toEqual(['webSocket', []]);
  });

  test.each([JOIN_URL, WELCOME.rejoinUrl])('told to use WebTransport, it never falls back (%#)', async (url) => {
    FakeSession.udp = 'refused';
    await expect(start({ transport: 'webTransport' }, url)[1]).rejects.toMatchObject({ reason: 'unreachable' });
    expect(sockets).toEqual([]);
  });

  test('a session that the server closed during a long download is opened again', async () => {
    void start({ showMap: () => FakeSession.all[0]?.close() });
    await asking(1);
    expect(sockets).toEqual([]);
  });
});

describe('playing', () => {
  test.each([1, 2, 3, 4])('with loss, doubles and disorder, each press counts once (seed %i)', async (seed) => {
    const random = () => (seed = (seed * 48_271) % 0x7fff_ffff) / 0x7fff_ffff;
    const carry = (deliver: () => void) => {
      for (const chance of [0.7, 0.1]) if (random() < chance) setTimeout(deliver, 40 + 120 * random());
    };
    // The states' numbers wrap on the way.
    let count = 65_500;
    const [client, session] = await joined({}, count);
    const server = { taken: 0, fire: false, presses: 0, baseline: count };
    session.onDatagram = (datagram) =>
      carry(() => {
        const { newest, inputs } = inputsOf(datagram);
        if (newest !== null) server.baseline = Math.max(server.baseline, count - ((count - newest) & 0xffff));
        for (const { seq, fire } of inputs.filter(({ seq }) => seq > server.taken)) {
          server.presses += Number(fire && !server.fire);
          [server.taken, server.fire] = [seq, fire];
        }
      });
    const sent = new Set<number>();
    const ticks: number[] = [];
    client.on('state', ({ tick }) => ticks.push(tick));

    let presses = 0;
    for (let step = 0; step < 240; step++) {
      const datagram = stateDatagram(++count, server.baseline, server.taken);
      sent.add(3 * count);
      carry(() => session.incoming.push(datagram));
      const fire = step < 200 && random() < 0.4;
      presses += Number(fire);
      client.setInput({ fire, look: [step / 100, 0] });
      client.setInput({});
      await pass(50);
    }
    expect([server.presses, client.transport]).toEqual([presses, 'webTransport']);
    expect(ticks).toEqual([...sent].filter((tick) => ticks.includes(tick)));
    expect(ticks.filter((tick) => tick > 3 * 65_536).length).toBeGreaterThan(100);
  });

  test('a state is dropped before the welcome and what follows it, or without its baseline', async () => {
    const [client] = start();
    const session = await asking(0);
    const newestAfter = async (datagram: Uint8Array) => {
      const answers = session.sent.length;
      session.incoming.push(datagram);
      return inputsOf(await soon(() => session.sent[answers])).newest;
    };
    expect(await newestAfter(stateDatagram(2, null))).toBeNull();
    session.seat?.say({ type: 'welcome', ...WELCOME });
    await soon(() => client.welcome);
    expect(await newestAfter(stateDatagram(3, null))).toBeNull();
    session.seat?.record(stateDatagram(1, null));
    await soon(() => client.state);
    expect(await newestAfter(stateDatagram(4, 3))).toBe(1);
    expect(await newestAfter(stateDatagram(5, 1))).toBe(5);
    expect(await newestAfter(ping())).toBe(5);
    expect(client.state?.tick).toBe(15);
  });

  test('a key goes again after 10 ms, and a look does not', async () => {
    const [client, session] = await joined();
    session.sent.length = 0;
    client.setInput({ fire: true });
    await pass(20);
    client.setInput({ fire: true, look: [1, 0] });
    await pass(20);
    expect(session.sent.map(seqsIn)).toEqual([[1], [1], [1, 2]]);
  });

  test('of too many inputs, the looks are forgotten and the oldest keys go first', async () => {
    const [client, session] = await joined();
    for (let look = 1; look <= 49; look++) {
      client.setInput({ look: [look / 100, 0] });
      await pass(31);
    }
    expect(seqsIn(session.sent.at(-1))).toEqual([1, 49]);
    for (let press = 0; press < 60; press++) client.setInput({ fire: press % 2 === 0 });
    await pass(0);
    const from = (first: number, length: number) => Array.from({ length }, (_, index) => first + index);
    expect(seqsIn(session.sent.at(-1))).toEqual([1, ...from(50, 47)]);
    session.incoming.push(ping(96));
    await pass(0);
    expect(seqsIn(session.sent.at(-1))).toEqual(from(97, 13));
  });

  test('a datagram of an unknown type is ignored, and a broken one ends the connection', async () => {
    const [client, session] = await joined();
    session.incoming.push(Uint8Array.of(99));
    await pass(0);
    expect(client.status.is).toBe('connected');
    session.incoming.push(Uint8Array.of(6, 0));
    await pass(0);
    expect(client.status).toMatchObject({ is: 'closed', refusal: { reason: 'malformed' } });
  });

  test("the server's last record says why it closes", async () => {
    const [client, session] = await joined();
    session.seat?.say({ type: 'close', code: 4409, reason: 'why' });
    await soon(() => session.isClosed);
    expect(client.status).toMatchObject({ is: 'closed', refusal: { reason: 'replaced', detail: 'why' } });
    expect([client.transport, vi.getTimerCount()]).toEqual([null, 0]);
  });

  test('`leave` is sent before the session closes', async () => {
    const [client, session] = await joined();
    client.leave();
    expect(session.isClosed).toBe(false);
    await soon(() => session.isClosed);
    expect([session.seat?.texts.at(-1), vi.getTimerCount()]).toEqual([{ type: 'leave' }, 0]);
  });

  test('closing during the handshake leaves nothing running', async () => {
    FakeSession.udp = 'silent';
    const [client] = start();
    const session = await soon(() => FakeSession.all[0]);
    client.close();
    await pass(0);
    expect([session.isClosed, sockets, vi.getTimerCount()]).toEqual([true, [], 0]);
  });
});

describe('falling back', () => {
  test('a handshake is given two seconds from its start, the time of the map included', async () => {
    FakeSession.udp = 'silent';
    let isShowing = false;
    const [client] = start({ showMap: () => new Promise((shown) => (isShowing = !!setTimeout(shown, 1500))) });
    const statuses = statusesOf(client);
    await soon(() => isShowing);
    await pass(1999);
    expect(sockets).toEqual([]);
    await pass(1);
    (await socket(0)).admit();
    expect([statuses, client.transport]).toEqual([[{ is: 'connected' }], 'webSocket']);
    expect(FakeSession.all.map(({ isClosed }) => isClosed)).toEqual([true]);
  });

  test('pings keep a session, and 2.5 s without any ends it, for a good while', async () => {
    const [client, session] = await joined();
    for (let pings = 0; pings < 20; pings++) {
      await pass(1000);
      session.incoming.push(ping());
    }
    await pass(2499);
    expect(sockets).toEqual([]);
    await pass(1);
    expect([client.status.is, client.transport, session.isClosed]).toEqual(['reconnecting', null, true]);
    sockets[0]?.admit(JOIN_URL);
    expect(client.transport).toBe('webSocket');

    sockets[0]?.drop(1006);
    await pass(250);
    sockets[1]?.admit(JOIN_URL);
    expect([client.transport, FakeSession.all.length]).toEqual(['webSocket', 1]);

    for (let seconds = 0; seconds < 600; seconds += 5) {
      sockets[1]?.say({ type: 'notice', text: '' });
      await pass(5000);
    }
    sockets[1]?.drop(1006);
    await pass(250);
    await asking(1);
  });

  test('if the WebSocket fails too, the server was away, and UDP is tried when it is back', async () => {
    const [client] = await joined();
    await pass(2500);
    sockets[0]?.drop(1006);
    await pass(250);
    (await asking(1)).admit(JOIN_URL);
    await soon(() => client.transport === 'webTransport');
    expect(sockets).toHaveLength(1);
  });

  test('a session that breaks waits for no handshake with a server that is gone', async () => {
    const [, session] = await joined();
    isServerUp = false;
    session.close();
    await soon(() => vi.getTimerCount() === 2);
    await pass(250);
    expect((await asking(1)).url).toContain('other.test');
  });
});

describe('a move', () => {
  /** The room plays the first tap and the first action, and then moves. */
  async function tapThrice(client: Client, move: () => void): Promise<void> {
    const tap = (name: string) => {
      client.setInput({ fire: true });
      client.setInput({});
      client.action(name);
    };
    tap('played');
    tap('sent');
    await pass(0);
    move();
    await pass(0);
    tap('unsent');
  }
  const actionsIn = (texts: unknown[] = []) => texts.flatMap((text) => (text as { name?: string }).name ?? []);

  test.each([
    ['webTransport', 'webTransport'],
    ['webTransport', 'webSocket'],
    ['webSocket', 'webTransport'],
  ])('from %s to %s sends again just what did not count', async (from, to) => {
    const [client] = start({}, from === 'webSocket' ? WELCOME.rejoinUrl : JOIN_URL);
    const old = from === 'webSocket' ? await socket(0) : await asking(0);
    old.admit(JOIN_URL);
    await soon(() => (old instanceof FakeSocket ? old.texts[0] : old.seat?.texts[1]));
    const statuses = statusesOf(client);
    FakeSession.udp = to === 'webSocket' ? 'refused' : 'works';
    await tapThrice(client, () => {
      // `loaded` counts too.
      if (old instanceof FakeSocket) old.say({ type: 'moved', joinUrl: ELSEWHERE, heard: 4 });
      else old.seat?.say({ type: 'moved', joinUrl: ELSEWHERE, heard: 2, taken: 2 });
    });

    const next = to === 'webSocket' ? await socket(0) : await asking(from === to ? 1 : 0);
    next.admit(ELSEWHERE);
    await soon(() => client.welcome?.rejoinUrl === ELSEWHERE);
    await pass(0);
    const [seqs, texts] =
      next instanceof FakeSocket
        ? [next.frames.map((frame) => frame[8]), next.texts]
        : [seqsIn(next.sent.at(-1)), next.seat?.texts];
    expect(seqs).toEqual([3, 4, 5, 6, 7]);
    expect(actionsIn(texts)).toEqual(['sent', 'unsent']);
    expect([client.transport, statuses]).toEqual([to, []]);
  });

  test('waits less for a handshake once UDP has failed with another server', async () => {
    FakeSession.udp = 'refused';
    void start();
    (await socket(0)).admit(JOIN_URL);
    FakeSession.udp = 'silent';
    sockets[0]?.say({ type: 'moved', joinUrl: ELSEWHERE, heard: 0 });
    await pass(750);
    expect([FakeSession.all.length, sockets.length]).toEqual([2, 2]);
  });
});

describe('on an HTTPS page', () => {
  beforeEach(() => void vi.stubGlobal('location', { protocol: 'https:' }));

  test('one session brings the scene, the map and the game, and later files', async () => {
    const url = joinUrlAt('ws://game.test/eu');
    const [client, joining] = start({}, url);
    const progress = vi.fn();
    client.on('progress', progress);
    const session = await asking(0);
    session.admit(url);
    await joining;
    const { bytes = 0 } = SCENE.maps.yard?.geometry ?? {};
    expect(progress).toHaveBeenLastCalledWith({ map: 'yard', loadedBytes: bytes, totalBytes: bytes });

    const sounds = Array.from({ length: 9 }, () => client.download({ url: '../../files/beep', bytes }));
    expect((await Promise.all(sounds)).map(({ byteLength }) => byteLength)).toEqual(Array(9).fill(bytes));
    expect([...new Set(session.paths)]).toEqual(['/rooms/r/scene', '/rooms/r/assets/yard.json', '/files/beep']);
    expect([fetched, FakeSession.all.length]).toEqual([[], 1]);
  });

  test.each(['ws://localhost:7400', 'ws://127.0.0.1:7400', 'wss://game.test'])('%s can fall back', async (origin) => {
    FakeSession.udp = 'refused';
    void start({}, joinUrlAt(origin));
    await socket(0);
  });

  test("a refusal is the server's own", async () => {
    FakeSession.serve = () => [401, { code: 'UNAUTHORIZED', message: 'why' }];
    await expect(start()[1]).rejects.toMatchObject({ reason: 'badToken', detail: 'why' });
    expect([FakeSession.all[0]?.isClosed, vi.getTimerCount()]).toEqual([true, 0]);
  });

  test.each(['refused', 'silent', 'absent'] as const)('with WebTransport %s, the refusal says so', async (udp) => {
    if (udp === 'absent') vi.stubGlobal('WebTransport', undefined);
    else FakeSession.udp = udp;
    isServerUp = false;
    const [, joining] = start({ waitForServer: true });
    await pass(6000);
    await expect(joining).rejects.toMatchObject({ reason: 'udpBlocked' });
    await expect(joining).rejects.toThrow(/UDP is blocked or unsupported.*HTTPS page needs a server with TLS/);
  });

  test('in mid-run it tries on and says why, and asks no API that has no TLS', async () => {
    const [client] = await joined();
    FakeSession.udp = 'refused';
    await pass(30_000);
    expect(client.status).toMatchObject({ is: 'reconnecting', cause: { reason: 'udpBlocked' } });
    const failed = FakeSession.all.length;
    FakeSession.udp = 'works';
    await pass(2000);
    (await asking(failed)).admit(JOIN_URL);
    await soon(() => client.transport === 'webTransport');
    expect([sockets, fetched]).toEqual([[], []]);
  });

  test('a reloaded page tries on too', async () => {
    FakeSession.udp = 'refused';
    const [client] = start({ storage: { getItem: () => JOIN_URL, setItem: () => undefined } });
    await pass(30_000);
    expect(client.status).toMatchObject({ is: 'reconnecting', cause: { reason: 'udpBlocked' } });
  });
});
