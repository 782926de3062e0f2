/** Playing under a mission's cameras, and pointing things out. */

import { expect } from 'vitest';
import type { ClientEvents } from '../../host/web/src/client/index.js';
import { sub, wrapAngle } from '../../host/web/src/client/math.js';
import { test } from './support/browser.js';
import { holdPad, PAD, PHONE, pressPad, touchScreen } from './support/hands.js';
import type { Player } from './support/player.js';
import { FIELD, onField } from './support/probe.js';

const [EAST, SOUTH, WEST] = [-Math.PI / 2, Math.PI, Math.PI / 2];

/** From above and facing west, so that north is on the right of the screen. */
async function seeFromAbove(player: Player): Promise<void> {
  await player.tellProbe(['place', 'pawn0', [0, 0, 0], 0], ['camera', 'all', 'above', 14, 0, WEST]);
  await expect.poll(() => player.page.evaluate(() => runhost.show.camera !== null)).toBe(true);
  await player.frames(4);
}

async function faces(player: Player, yaw: number): Promise<void> {
  await expect.poll(async () => Math.abs(wrapAngle((await player.you()).rotation[0] - yaw))).toBeLessThan(0.1);
}

async function walksWest(player: Player, push: () => Promise<unknown>): Promise<void> {
  const { position } = await player.you();
  await player.movesWhen(push);
  const [east, , south] = sub((await player.you()).position, position);
  expect(Math.abs(south / east)).toBeLessThan(0.2);
  expect(east).toBeLessThan(0);
}

test('from above, keys walk along the screen while a cursor or a stick aims; a cutscene is skipped', async ({
  server,
  newPlayer,
}) => {
  const ada = await newPlayer();
  const { keyboard, mouse } = ada.page;
  await onField(server, ada);
  await seeFromAbove(ada);
  await mouse.move(100, 170);
  await faces(ada, SOUTH);
  await walksWest(ada, () => keyboard.down('KeyW'));
  await faces(ada, SOUTH);
  await keyboard.up('KeyW');
  await holdPad(ada, [0, 0, 0, 1]);
  await faces(ada, EAST);
  await holdPad(ada, [0, 0, 0, 0]);

  const waypoint = (x: number, seconds: number) => [[x, 9, 20], [0, 0, 0], seconds];
  await ada.tellProbe(['cutscene', 'all', [waypoint(0, 0), waypoint(30, 55)]]);
  await ada.sees('.skip-cutscene:visible', 'BackSkip');
  await keyboard.press('Enter');
  await ada.page.locator('.skip-cutscene').waitFor({ state: 'hidden' });
  expect(await ada.page.evaluate(() => runhost.show.cutscene)).not.toBeNull();
});

test('from above, one thumb walks along the screen and the other aims', async ({ server, newPlayer }) => {
  const ada = await newPlayer(PHONE);
  await onField(server, ada);
  await seeFromAbove(ada);
  const touch = await touchScreen(ada);
  await touch('touchStart', { x: 80, y: 400 });
  await walksWest(ada, () => touch('touchMove', { x: 80, y: 320 }));
  await faces(ada, WEST);
  await touch('touchStart', { x: 80, y: 320 }, { x: 230, y: 300 });
  await touch('touchMove', { x: 80, y: 320 }, { x: 290, y: 300 });
  await faces(ada, 0);
});

test('a key, a gamepad and a thumb ping, once there is a teammate to see it', async ({ server, newPlayer }) => {
  const [ada, bo] = [await newPlayer(), await newPlayer(PHONE)];
  const seats = [{ account: 'ada' }, { account: 'bo' }, { account: 'bot', bot: true }];
  const run = await server.openRun({ mission: await server.publishProbeOn(FIELD), seats });
  await ada.page.goto(server.gamePage(run.joinUrl(0)));
  await ada.sees('.legend', 'menu');
  expect(await ada.page.locator('.legend').textContent()).not.toMatch('ping');
  await bo.page.goto(server.gamePage(run.joinUrl(1)));
  await ada.playing();
  await ada.sees('.legend', 'Gping');
  // Nobody may stand in the way.
  await ada.tellProbe(['set', 'pawn2', 'frozen', 1], ['place', 'pawn2', [30, 0, 0], 0]);

  const pings = await bo.page.evaluateHandle(() => {
    const heard: ClientEvents['ping'][] = [];
    runhost.on('ping', (ping) => heard.push(ping));
    return heard;
  });
  /** Again and again, since the server drops a ping that follows another too closely. */
  const pingsBy = async (press: () => Promise<unknown>) => {
    await pings.evaluate((heard) => (heard.length = 0));
    await expect.poll(() => press().then(() => pings.evaluate((heard) => heard.length))).toBeGreaterThan(0);
    return (await pings.jsonValue()).at(-1);
  };
  const metresAhead = async () => {
    const ping = await pingsBy(() => pressPad(ada, PAD.up));
    const { position, rotation } = await ada.you();
    const [east, , south] = sub(ping?.position ?? position, position);
    return -east * Math.sin(rotation[0]) - south * Math.cos(rotation[0]);
  };
  await expect.poll(metresAhead).toBeGreaterThan(1);
  await pingsBy(() => ada.page.keyboard.press('KeyG'));
  await bo.page.locator('.touch-button.ping').tap();
  await expect.poll(() => pings.evaluate((heard) => heard.some(({ seat }) => seat === 1))).toBe(true);
});
