/** Prediction in Node, against the real server over a slow link. These need no browser. */

import { beforeAll, expect, onTestFinished, test } from 'vitest';
import {
  distance,
  join,
  type Client,
  type ClientOptions,
  type JsonValue,
  type PartState,
} from '../../host/web/src/client/index.js';
import { add, quatOf, rotate, wrapAngle } from '../../host/web/src/client/math.js';
import { rotationOf } from '../../host/web/src/client/rotation.js';
import { startRelay } from '../bench/feel/relay.js';
import { Server } from './support/server.js';

const YARD = `
box at 0 -1 0 size 400 1 400
part raft at 40 0 0 size 8 1 8
spawn at 0 0 0 repeat 4 step 3 0 0
`;
const KINDS = `
[props.ball]
shape = "ball"
size = [2, 2, 2]

[abilities]
leap = { label = "Leap", key = "Q", push = [0, 12, 0] }
`;

let server: Server;
let mission: string;
let slowly: (url: string) => string;
beforeAll(async () => {
  server = await Server.start();
  mission = await server.publishProbeOn(YARD, KINDS);
  const relay = await startRelay(server.url, { roundTripMs: 300, jitterMs: 0 }, Math.random);
  slowly = relay.through;
  return () => {
    relay.stop();
    return server.stop();
  };
});

/** A player who is free to move, and whose client has the measure of the link. */
async function seated(options?: ClientOptions): Promise<Client> {
  const run = await server.openRun({ mission, seats: [{ account: 'ada' }] });
  const client = await join(slowly(run.joinUrl(0)), options);
  onTestFinished(() => client.close());
  client.setInput({});
  await expect.poll(() => client.state?.own.held === false && client.state.ack > 1 && told(client)).toBeTruthy();
  return client;
}

const tell = (client: Client, ...commands: JsonValue[][]) => client.action('commands', commands);

/** What the player steers, as the newest state has it. */
const told = ({ state }: Client) => state?.entities.find(({ id }) => id === state.you);

/** Takes a sample as each state arrives, so that none is missed however busy the machine is. */
function sampleStates<T>(client: Client, sample: () => T): T[] {
  const samples: T[] = [];
  client.on('state', () => samples.push(sample()));
  return samples;
}

test.each([
  [undefined, true],
  [false, false],
])('with `predict: %s`, that the view is ahead of the states is %s', async (predict, isAhead) => {
  const client = await seated({ predict });
  expect(client.welcome?.scene.simulation).toBe(2);
  const leads = sampleStates(
    client,
    () => (told(client)?.position[2] ?? NaN) - (client.view().you?.position[2] ?? NaN),
  );
  client.setInput({ move: [0, 1] });
  await expect.poll(() => told(client)?.position[2]).toBeLessThan(-5);
  expect(Math.max(...leads) > 1).toBe(isAhead);
  await expect.poll(() => client.view().you?.position[2]).toBeLessThan(-5);
});

test('a rider stays put on a part that sets off, turns back and stops', async () => {
  const client = await seated();
  tell(client, ['place', 'pawn0', [40, 1, 0]]);
  await expect.poll(() => distance(client.view().you?.position ?? [0, 0, 0], [40, 1, 0])).toBeLessThan(0.02);
  const toldOffset = () => client.state?.parts[0]?.offset[2] ?? 0;
  const samples = sampleStates(client, () => {
    const { you, parts } = client.view();
    const offset = parts[0]?.offset[2] ?? 0;
    return { slip: Math.abs((you?.position[2] ?? NaN) - offset), lead: offset - toldOffset() };
  });

  tell(client, ['slide', 'raft', [0, 0, 180], 60]);
  await expect.poll(toldOffset).toBeGreaterThan(3);
  tell(client, ['slide', 'raft', [0, 0, 1], 1.5]);
  await expect.poll(toldOffset).toBe(1);
  await expect.poll(() => client.view().parts[0]?.offset[2]).toBeCloseTo(1);
  expect(Math.max(...samples.map(({ slip }) => slip))).toBeLessThan(0.1);
  expect(Math.max(...samples.map(({ lead }) => lead)), 'the part is predicted too').toBeGreaterThan(0.5);
});

test('a rider stays put on a part that spins', async () => {
  const client = await seated();
  tell(client, ['place', 'pawn0', [43, 1, 0]]);
  await expect.poll(() => distance(client.view().you?.position ?? [0, 0, 0], [43, 1, 0])).toBeLessThan(0.02);
  const yawOf = (part?: PartState) => (part?.turn ? rotationOf(part.turn.rotation)[0] : 0);
  const samples = sampleStates(client, () => {
    const { you, parts } = client.view();
    const spot = add([40, 1, 0], rotate(quatOf([yawOf(parts[0]), 0, 0]), [3, 0, 0]));
    const lead = wrapAngle(yawOf(parts[0]) - yawOf(client.state?.parts[0]));
    return { slip: distance(you?.position ?? [0, 0, 0], spot), lead };
  });
  tell(client, ['move-part', 'raft', { keys: [[[0, 0, 0], 2, 2]] }]);
  await expect.poll(() => yawOf(client.state?.parts[0])).toBeCloseTo(2);
  expect(Math.max(...samples.map(({ slip }) => slip))).toBeLessThan(0.15);
  expect(Math.max(...samples.map(({ lead }) => lead)), 'the part is predicted too').toBeGreaterThan(0.15);
});

test('a tap of an ability shows before a state tells of it, and pushes only once', async () => {
  const client = await seated();
  const samples = sampleStates(client, () => ({
    shown: client.view().you?.position[1] ?? NaN,
    told: told(client)?.position[1] ?? NaN,
  }));
  client.setInput({ abilities: ['leap'] });
  client.setInput({});
  const highest = (key: 'shown' | 'told', among = samples) => Math.max(...among.map((sample) => sample[key]));
  await expect.poll(() => highest('told')).toBeGreaterThan(3);
  await expect.poll(() => client.state?.own.grounded).toBe(true);
  const takeOff = samples.findIndex(({ told }) => told > 0.02);
  expect(highest('shown', samples.slice(0, takeOff))).toBeGreaterThan(1);
  expect(highest('shown')).toBeLessThan(highest('told') + 0.5);
});

test.each(['crate', 'ball'])('a car pushes a %s at once, and not a round trip late', async (prop) => {
  const client = await seated();
  tell(client, ['car', 'car', [-20, 0, 0]], ['prop', prop, [-20, 0, -12]], ['drive', 'pawn0', 'e0']);
  await expect.poll(() => told(client)?.kind).toBe('car');
  const pushed = ({ entities }: { entities: { kind: string; position: number[] }[] }) =>
    -12 - (entities.find(({ kind }) => kind === prop)?.position[2] ?? NaN);
  const samples = sampleStates(client, () => ({
    shown: pushed(client.view()),
    told: pushed(client.state ?? client.view()),
  }));
  client.setInput({ move: [0, 1] });
  await expect.poll(() => samples.at(-1)?.told).toBeGreaterThan(1);
  const early = samples.filter(({ told }) => told < 0.02).map(({ shown }) => shown);
  expect(Math.max(...early)).toBeGreaterThan(1);
});

test('a turn outlasts the inputs that were on their way, and the next look counts', async () => {
  const client = await seated();
  client.setInput({ look: [-1, 0.5] });
  await expect.poll(() => told(client)?.rotation[0]).toBeCloseTo(-1);
  const samples = sampleStates(client, () => told(client));
  const placed = () => samples.filter((pawn) => pawn?.position[0] === 10);
  tell(client, ['place', 'pawn0', [10, 0, 10], 2]);
  await expect.poll(() => placed().length).toBeGreaterThan(20);
  for (const pawn of placed()) expect(pawn?.rotation).toEqual([expect.closeTo(2), 0, 0]);

  // Once only, and while the view still shows the time before the turn.
  client.on('turn', () => client.setInput({ look: [0.5, 0] }));
  tell(client, ['place', 'pawn0', [20, 0, 10], -2]);
  await expect.poll(() => told(client)?.rotation[0]).toBeCloseTo(0.5);
});
