import { expect } from 'vitest';
import { test } from './support/browser.js';
import { BEEP_HZ, isTone, tapSpeakers } from './support/ears.js';
import { awkwardTargets, follow, invite, pick, press, seatOf } from './support/lobby.js';
import type { Player } from './support/player.js';

const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };
const FIRST_LOAD_BYTES = 1_500_000;

/** Browsers log every answer that is an error. */
function forgive({ complaints }: Player, status: number): void {
  expect(complaints.splice(0).filter((complaint) => !complaint.includes(String(status)))).toEqual([]);
}

test('a result opens from the lobby, and its recording plays with its sound', async ({ server, newPlayer }) => {
  const [player, visitor] = [await newPlayer(), await newPlayer(PHONE)];
  await server.publishProbe();
  await pick(server, player, 'probe', 'Play now');
  await player.playing();
  await player.tellProbe(['loop-sound', 'all', 'key', 'beep']);
  await player.walk();
  const [{ name = '', run }, { position }] = [await seatOf(player), await player.you()];
  await player.tellProbe(['end', 'complete']);
  await follow(player, 'Watch the replay');
  await player.sees('aside .result', 'Mission complete');
  await player.page.frameLocator('iframe').locator('.hud').waitFor();
  await player.page.goBack();
  await player.sees('.result h1', 'Mission complete');
  await player.page.close();

  const { page } = visitor;
  await page.goto(server.url);
  await follow(visitor, name);
  await visitor.sees('.result', new RegExp(`Mission complete[^]*${name}`));
  expect(page.url()).toBe(`${server.url}/?run=${run}`);
  expect(await awkwardTargets(page)).toEqual([]);
  await follow(visitor, 'Watch the replay');
  await visitor.sees('aside .result', 'Mission complete');

  // As after the server has closed a replay that nobody watched.
  await page.evaluate((run) => sessionStorage.setItem(`runhost.replay:${run}`, 'closed'), run);
  const hear = await tapSpeakers(visitor);
  await page.reload();
  const game = page.frameLocator('iframe');
  await game.locator('.following', { hasText: `Following ${name}` }).waitFor();
  await game.locator('.roster .you', { hasText: name }).waitFor();
  expect(await game.locator('.touch-button, .menu-button').count(), 'a replay has no controls').toBe(0);
  // The click that allows sound is outside the frame. A replay that has ended starts again.
  const playsBeep = async () => {
    if (await page.getByRole('button', { name: 'Play', exact: true }).isVisible()) {
      await press(visitor, 'Play');
      await page.getByRole('button', { name: 'Pause' }).waitFor();
    }
    return isTone(await hear(), BEEP_HZ);
  };
  await expect.poll(playsBeep).toBe(true);
  await page.getByLabel('Speed').selectOption('16×');
  const shown = () =>
    game.locator('body').evaluate(() => runhost.state?.entities.find(({ seat }) => seat === 0)?.position);
  await expect.poll(shown).toEqual(position.map((part) => expect.closeTo(part, 0) as unknown));
  forgive(visitor, 401);
});

test('a visitor takes an open seat of a run that is under way', async ({ server, newPlayer }) => {
  const [host, visitor] = [await newPlayer(), await newPlayer()];
  await pick(server, host, 'hold-out', 'Play now', { seconds: 600, enemies: 0 });
  await host.playing();

  await visitor.page.goto(server.url);
  await follow(visitor, 'Join');
  await visitor.playing();
  expect((await seatOf(visitor)).run).toBe((await seatOf(host)).run);
});

test('bots fill a race, and a latecomer waits for the next game', async ({ server, newPlayer }) => {
  const [host, visitor] = [await newPlayer(), await newPlayer()];
  const link = await invite(server, host, 'street-race');
  await press(host, 'Start');
  await host.playing();
  expect(await host.page.evaluate(() => runhost.roster.seats.length)).toBe(8);
  await host.movesWhen(() => host.page.keyboard.down('KeyW'));
  await host.sees('.speed', /[1-9]\d* km\/h/);

  await visitor.page.goto(link);
  await visitor.sees('.party', /no seat open\. Stay here to be in the next[^]*Players: 2 of 8/);
});

test('a refusal is one plain message, with Try again only where it can help', async ({ server, newPlayer }) => {
  const player = await newPlayer();
  await player.page.goto(`${server.url}/?party=wrong`);
  await player.sees('[role=alert]:visible', /^This party is over, or the invite is wrong\.$/);
  forgive(player, 404);

  const json = { code: 'CITY_BUSY', message: 'the lobby is full', retryable: true };
  await player.page.route('**/lobby/parties', (route) => route.fulfill({ status: 503, json }), { times: 1 });
  await player.page.goto(server.url);
  await player.page.getByRole('button', { name: 'Invite friends' }).first().click();
  await player.sees('[role=alert]:visible', /^The server is busy just now\.Try again$/);
  await press(player, 'Try again');
  await player.sees('.party', 'Players: 1 of');
  forgive(player, 503);
});

test('on a phone every control of the lobby and a party is big enough for a finger', async ({ server, newPlayer }) => {
  const player = await newPlayer(PHONE);
  await invite(server, player, 'hold-out');
  await player.sees('.candidate', 'Turf War');
  expect(await awkwardTargets(player.page)).toEqual([]);
  await follow(player, 'All missions');
  await player.sees('.yours', 'Your party');
  expect(await awkwardTargets(player.page)).toEqual([]);
});

test('the first load of the lobby and the game page together is under 1.5 MB', async ({ server, newPlayer }) => {
  const player = await newPlayer();
  const loads: Promise<[path: string, bytes: number]>[] = [];
  player.page.on('requestfinished', (request) => {
    if (!request.url().startsWith(server.url)) return;
    const path = new URL(request.url()).pathname;
    loads.push(request.sizes().then((sizes) => [path, sizes.responseHeadersSize + sizes.responseBodySize]));
  });
  await server.publishProbe();
  await pick(server, player, 'probe', 'Play now');
  await player.playing();
  await player.walk();

  const loaded = await Promise.all(loads);
  const total = loaded.reduce((sum, [, bytes]) => sum + bytes, 0);
  console.info(`The first load is ${total} bytes in ${loaded.length} requests.`);
  expect(loaded.find(([path]) => path.endsWith('.wasm'))?.[1], 'the wasm is counted').toBeGreaterThan(100_000);
  expect(total).toBeLessThan(FIRST_LOAD_BYTES);
});
