/** How one transport plays: a walker, a shooter and a tapper, each in a tab and a room of its own. */

import { join, type Transport } from '../../../host/web/src/client/index.js';
import { Runner } from '../feel/duel.js';
import { play, quantile, seeded } from '../feel/rig.js';
import type { Browser, Tab } from './browser.js';
import type { Rooms } from './rooms.js';
import { countPresses } from './taps.js';

export const SMALL_CORRECTION_M = 0.25;

export type Play = Awaited<ReturnType<typeof measurePlay>>;

/** Three players who have their seats. Joining is apart from measuring, so that no tab's start disturbs another's figures. */
export async function seatPlayers(rooms: Rooms, browser: Browser, transport: Transport) {
  const seat = async (joinUrl: string) => {
    const tab = await browser.newTab();
    await tab.call('join', joinUrl, transport);
    await assertTransport(tab, transport);
    return tab;
  };
  const [duel, taps] = [await rooms.field('shooter', 'runner'), await rooms.field('tapper')];
  const [walker, shooter, tapper, runner] = await Promise.all([
    rooms.city(transport).then(seat),
    seat(duel.joinUrl(0)),
    seat(taps.joinUrl(0)),
    join(duel.joinUrl(1)),
  ]);
  return { transport, walker, shooter, tapper, runner, tapsRun: taps.id };
}

type Players = Awaited<ReturnType<typeof seatPlayers>>;

export async function measurePlay(rooms: Rooms, players: Players, seconds: number) {
  const { transport, walker, shooter, tapper, tapsRun } = players;
  const tabs = [walker, shooter, tapper];
  const [corrections, shots, pressed] = await Promise.all([
    walker.call('walk', seconds),
    shootRunner(players, seconds),
    tapper.call('tap', seconds),
  ]);
  await Promise.all(tabs.map((tab) => assertTransport(tab, transport)));
  const gaps = await Promise.all(tabs.map((tab) => tab.call('gapsSoFar')));
  await Promise.all(tabs.map((tab) => tab.close()));
  const small = corrections.filter((metres) => metres < SMALL_CORRECTION_M);
  return {
    stateGapsMs: spread(gaps.flatMap(({ freshStates }) => freshStates)),
    frameGapsMs: spread(gaps.flatMap(({ frames }) => frames)),
    correctionsM: { ...spread(corrections), smallPercent: (100 * small.length) / corrections.length },
    shots,
    presses: countPresses(pressed, await rooms.finalLog(tapsRun)),
  };
}

/** The runner counts the hits, since it is beside the server and misses no state. */
async function shootRunner({ shooter, runner }: Players, seconds: number) {
  const { pawn: shooterId } = await shooter.call('place');
  const runnerId = runner.state?.you ?? 0;
  let [fired, hits, isOver] = [0, 0, false];
  runner.on('state', ({ shots }) => {
    fired += shots.length;
    hits += shots.filter(({ hit }) => hit === runnerId).length;
  });
  const legs = new Runner(seeded(4));
  const [aimed] = await Promise.all([
    shooter.call('shoot', seconds, runnerId).finally(() => (isOver = true)),
    play(runner, Infinity, (view, elapsedS) => {
      const enemy = view.entity(shooterId);
      if (view.you && enemy) runner.setInput(legs.input(elapsedS, view.you.position, enemy.position));
      return isOver;
    }),
  ]);
  runner.close();
  // A pull may fire nothing, or twice if its release is late. Neither must raise the share.
  return { aimed, fired, hits, hitPercent: (100 * hits) / Math.max(aimed, fired) };
}

export async function assertTransport(tab: Tab, expected: Transport): Promise<void> {
  const { transport } = await tab.call('place');
  if (transport !== expected) throw new Error(`a player is on ${transport}, and should be on ${expected}`);
}

function spread(values: number[]) {
  const at = (share: number) => quantile(values, share);
  return { count: values.length, median: at(0.5), p95: at(0.95), p99: at(0.99), worst: at(1) };
}
