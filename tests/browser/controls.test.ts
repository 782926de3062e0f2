import type { BrowserContextOptions } from 'playwright-core';
import { expect } from 'vitest';
import { test } from './support/browser.js';
import { holdPad, JUMP, middleOf, PAD, PHONE, touchScreen, USE, watchSent } from './support/hands.js';
import type { Player } from './support/player.js';
import { quietRun, type Server } from './support/server.js';

type NewPlayer = (options?: BrowserContextOptions) => Promise<Player>;

/** A player in a run of its own, and the inputs that it has sent. */
async function seated(server: Server, newPlayer: NewPlayer, options?: BrowserContextOptions) {
  const player = await newPlayer(options);
  const sent = await watchSent(player);
  await player.page.goto(server.gamePage((await server.openRun(quietRun('Ada'))).joinUrl(0)));
  await player.playing();
  return { player, page: player.page, ...sent };
}

const menuIsOpen = ({ page }: Player) => page.locator('.menu').isVisible();

test('keys go by their place, and one that is held over a blur or into the menu is no new press', async ({
  server,
  newPlayer,
}) => {
  const { player, page, forward, buttonsDuring } = await seated(server, newPlayer);
  await player.sees('.legend', 'WASDmove');
  // The key that walks forward is a Z on an AZERTY keyboard.
  await player.movesWhen(() => page.dispatchEvent('body', 'keydown', { code: 'KeyW', key: 'z' }));
  expect(forward()).toBe(127);
  await page.evaluate(() => dispatchEvent(new Event('blur')));
  await expect.poll(forward).toBe(0);

  // Each further `down` of a key is its auto-repeat.
  const hold = (key: string) => page.keyboard.down(key);
  expect(await buttonsDuring(() => hold('KeyE'))).toBe(USE);
  await page.evaluate(() => dispatchEvent(new Event('blur')));
  expect(await buttonsDuring(() => hold('KeyE')), 'a key that was held all along').toBe(0);
  await page.keyboard.up('KeyE');

  expect(await buttonsDuring(() => hold('Space'))).toBe(JUMP);
  await hold('Escape');
  await hold('Escape');
  await hold('Space');
  await page.keyboard.up('Space');
  await player.frames(2);
  expect(await menuIsOpen(player), 'the jump key does not press Resume').toBe(true);
  await page.getByRole('button', { name: 'Leave' }).focus();
  await hold('Enter');
  await hold('Enter');
  expect(await page.evaluate(() => runhost.status.is), 'one Enter is not two').toBe('connected');
  await player.sees('.menu', 'Leave for good?');
  await player.sees('.menu :focus', 'Stay');
});

test('two thumbs walk and fire at once', async ({ server, newPlayer }) => {
  const { player, page, forward } = await seated(server, newPlayer, PHONE);
  const touch = await touchScreen(player);
  const fire = await middleOf(page.locator('.touch-button.fire'));
  await page.evaluate(() =>
    runhost.on('state', ({ shots }) => {
      if (shots.length > 0) document.title = 'fired';
    }),
  );

  await touch('touchStart', { x: 80, y: 480 });
  await player.movesWhen(() => touch('touchMove', { x: 80, y: 400 }));
  await touch('touchStart', { x: 80, y: 400 }, fire);
  await expect.poll(() => page.title()).toBe('fired');
  expect(forward()).toBeGreaterThan(100);
  await touch('touchEnd');
  await expect.poll(forward).toBe(0);
});

test('a gamepad walks, shows its own controls and opens the menu', async ({ server, newPlayer }) => {
  const { player, page, forward, buttonsDuring } = await seated(server, newPlayer);
  const hold = (...buttons: number[]) => holdPad(player, [0, 0, 0, 0], ...buttons);
  const setFocus = async (focused: boolean) => {
    await page.evaluate((focused) => {
      document.hasFocus = () => focused;
      dispatchEvent(new Event(focused ? 'focus' : 'blur'));
    }, focused);
    await player.frames(5);
  };

  await player.movesWhen(() => holdPad(player, [0, -1, 0, 0]));
  await player.sees('.legend', 'L stickmove');
  // A stick at rest is never quite in the middle.
  await holdPad(player, [0.05, -0.1, 0, 0]);
  await expect.poll(forward).toBe(0);

  await hold(PAD.start);
  expect(await menuIsOpen(player), 'while Start is held').toBe(true);
  await player.sees('.menu :focus', 'Resume');
  await setFocus(false);
  await setFocus(true);
  expect(await menuIsOpen(player), 'after Start was held over a loss of focus').toBe(true);

  expect(await buttonsDuring(() => hold(PAD.a)), 'the A that resumes is no jump').toBe(0);
  expect(await menuIsOpen(player)).toBe(false);
  await hold();
  expect(await buttonsDuring(() => hold(PAD.a, PAD.x))).toBe(JUMP | USE);
  await hold(PAD.a, PAD.x, PAD.start);
  expect(await menuIsOpen(player), 'the A that jumped does not resume').toBe(true);
  await hold(PAD.a, PAD.x);
  expect(await buttonsDuring(() => hold(PAD.a, PAD.x, PAD.start)), 'buttons that were held all along').toBe(0);
  expect(await menuIsOpen(player)).toBe(false);

  await hold(PAD.b);
  expect(await menuIsOpen(player), 'B opens nothing').toBe(false);
  await hold(PAD.start);
  expect(await menuIsOpen(player)).toBe(true);
  await hold(PAD.b);
  expect(await menuIsOpen(player), 'after B').toBe(false);
});

test('keys and mouse buttons are rebound in the menu, and stay so', async ({ server, newPlayer }) => {
  const { player, page, buttonsDuring } = await seated(server, newPlayer);
  const slot = (name: string) => page.getByRole('button', { name });
  await page.keyboard.press('Escape');
  await page.getByRole('tab', { name: 'Controls' }).click();

  await slot('Use, get in or out, key 1').click();
  expect((await slot('Use, get in or out, key 1').boundingBox())?.height).toBeGreaterThanOrEqual(44);
  await page.keyboard.press('Escape');
  expect(await menuIsOpen(player), 'Escape only cancels').toBe(true);
  await page.keyboard.press('Enter');
  await page.keyboard.press('Space');
  await player.sees('.key-status', 'Use, get in or out is on Space. Jump has moved to E.');
  await slot('Forward, key 1').click();
  await page.keyboard.press('KeyI');
  await slot('Jump, key 2').click();
  await slot('Jump, key 2').click({ button: 'right' });
  await slot('Jump, key 2: R click').waitFor();

  await page.reload();
  await player.playing();
  await player.sees('.legend', /IASDmove.*Ejump.*Spaceuse/);
  expect(await buttonsDuring(() => page.keyboard.press('Space'))).toBe(USE);
  await page.mouse.click(290, 120);
  await page.waitForFunction(() => document.pointerLockElement !== null);
  expect(await buttonsDuring(() => page.mouse.click(290, 120, { button: 'right' }))).toBe(JUMP);
  await player.movesWhen(() => page.keyboard.down('KeyI'));
});

test('the game goes on where gamepads are forbidden, and past a part that throws in every frame', async ({
  server,
  newPlayer,
}) => {
  const { player, page } = await seated(server, newPlayer);
  await page.evaluate(() => {
    navigator.getGamepads = () => {
      throw new DOMException('disallowed by permissions policy', 'SecurityError');
    };
  });
  await player.walk();
  expect(player.complaints).toEqual([]);

  await page.evaluate(() => {
    runhost.show.looksOf = () => {
      throw new Error('broken');
    };
  });
  await player.walk();
  await player.frames(5);
  const complaints = player.complaints.splice(0);
  expect(complaints.join()).toMatch('broken');
  expect(complaints, 'each only once').toEqual([...new Set(complaints)]);
});
