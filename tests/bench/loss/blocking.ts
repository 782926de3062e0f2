/** What a player notices when UDP is blocked. The library chooses the transport, as it does by default. */

import { setTimeout as sleep } from 'node:timers/promises';
import type { Browser, Tab } from './browser.js';
import type { Link } from './link.js';
import { assertTransport } from './playing.js';
import type { Rooms } from './rooms.js';
import { countPresses } from './taps.js';

const BEFORE_BLOCK_S = 3;
const AFTER_BLOCK_S = 12;

export type Blocked = Awaited<ReturnType<typeof measureBlocks>>;

export async function measureBlocks(rooms: Rooms, browser: Browser, link: Link) {
  const seat = async () => {
    const [run, tab] = await Promise.all([rooms.field('player'), browser.newTab()]);
    const joinMs = await tab.call('join', run.joinUrl(0));
    return { run: run.id, tab, joinMs, place: await tab.call('place') };
  };
  type Seated = Awaited<ReturnType<typeof seat>>;
  const playOn = async ({ run, tab, place }: Seated, seconds: number) => {
    const pressed = await tab.call('tap', seconds);
    const goesOn = await playsByWebSocket(tab, place);
    const { freshStates } = await tab.call('gapsSoFar');
    await tab.close();
    return { goesOn, pauseMs: Math.max(...freshStates), presses: countPresses(pressed, await rooms.finalLog(run)) };
  };

  const early = await seat();
  await assertTransport(early.tab, 'webTransport');
  const [inMidRun] = await Promise.all([
    playOn(early, BEFORE_BLOCK_S + AFTER_BLOCK_S),
    sleep(1000 * BEFORE_BLOCK_S).then(() => link.setUdpBlocked(true)),
  ]);

  const late = await seat();
  const fromStart = { ...(await playOn(late, BEFORE_BLOCK_S)), joinMs: late.joinMs, unblockedJoinMs: early.joinMs };
  await link.setUdpBlocked(false);
  return { fromStart, inMidRun };
}

/** With the seat and the pawn that it had. */
async function playsByWebSocket(tab: Tab, before: { seat?: number; pawn?: number | null }): Promise<boolean> {
  const { transport, seat, pawn } = await tab.call('place');
  return transport === 'webSocket' && seat === before.seat && pawn === before.pawn && (await tab.call('canWalk'));
}
