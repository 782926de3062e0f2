import type { Client, View } from '../../../host/web/src/client/index.js';
import type { Server } from '../../browser/support/server.js';

/** What every measurement is given. */
export interface Rig {
  server: Server;
  /** A join URL, by way of the slow link. */
  through: (url: string) => string;
  random: () => number;
}

const FRAME_MS = 1000 / 60;

/** Not Node's own, since the loss benchmark runs this file in a page. */
const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

/** Calls `frame` 60 times a second, as a game would, for `seconds` or until it returns true. */
export async function play(client: Client, seconds: number, frame: (view: View, elapsedS: number) => unknown) {
  const start = performance.now();
  for (let elapsed = 0; elapsed < seconds * 1000; elapsed = performance.now() - start) {
    if (client.status.is === 'closed') throw client.status.refusal;
    if (frame(client.view(), elapsed / 1000) === true) return;
    await sleep(Math.ceil(FRAME_MS - ((performance.now() - start) % FRAME_MS)));
  }
}

/** Waits until the player may move, and then until the client has the measure of the link. */
export async function settle(client: Client): Promise<void> {
  await play(client, 60, ({ you }) => you !== null && client.state?.own.held === false);
  await play(client, 2, () => client.setInput({}));
}

/** The corrections that the client makes while `activity` runs, in metres. */
export async function correctionsDuring(client: Client, activity: () => Promise<void>): Promise<number[]> {
  const corrections: number[] = [];
  const stop = client.on('correction', ({ metres }) => corrections.push(metres));
  await activity();
  stop();
  return corrections;
}

export function seeded(seed: number): () => number {
  return () => (seed = (seed * 48271) % 2147483647) / 2147483647;
}

export function quantile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(share * values.length))] ?? NaN;
}
