import type { BrowserContextOptions } from 'playwright-core';
import { expect } from 'vitest';
import { test } from './support/browser.js';
import type { Player } from './support/player.js';
import { quietRun, type Server } from './support/server.js';

type NewPlayer = (options?: BrowserContextOptions) => Promise<Player>;

/** A player in a run of its own, and the forward push of the last input that it sent. */
async function seated(server: Server, newPlayer: NewPlayer, options?: BrowserContextOptions) {
  const player = await newPlayer(options);
  let forward = 0;
  player.page.on('websocket', (socket) =>
    socket.on('framesent', ({ payload }) => {
      if (typeof payload !== 'string') forward = payload.readInt8(3);
    }),
  );
  await player.page.goto(server.gamePage((await server.openRun(quietRun('Ada'))).joinUrl(0)));
  await player.playing();
  return { player, page: player.page, forward: () => forward };
}

test('keys go by their place, and losing focus lets them go', async ({ server, newPlayer }) => {
  const { player, page, forward } = await seated(server, newPlayer);
  await player.sees('.legend', 'WASDmove');
  // The key that walks forward is a Z on an AZERTY keyboard.
  await player.movesWhen(() => page.dispatchEvent('body', 'keydown', { code: 'KeyW', key: 'z' }));
  expect(forward()).toBe(127);
  await page.evaluate(() => dispatchEvent(new Event('blur')));
  await expect.poll(forward).toBe(0);
});

test('two thumbs walk and fire at once', async ({ server, newPlayer }) => {
  const phone = { viewport: { width: 340, height: 600 }, hasTouch: true, isMobile: true };
  const { player, page, forward } = await seated(server, newPlayer, phone);
  const screen = await page.context().newCDPSession(page);
  const touch = (type: 'touchStart' | 'touchMove' | 'touchEnd', ...touchPoints: { x: number; y: number }[]) =>
    screen.send('Input.dispatchTouchEvent', { type, touchPoints: touchPoints.map((point, id) => ({ ...point, id })) });
  const { x = 0, y = 0 } = (await page.locator('.touch-button.fire').boundingBox()) ?? {};
  await page.evaluate(() =>
    runhost.on('state', ({ shots }) => {
      if (shots.length > 0) document.title = 'fired';
    }),
  );

  await touch('touchStart', { x: 80, y: 480 });
  await player.movesWhen(() => touch('touchMove', { x: 80, y: 400 }));
  await touch('touchStart', { x: 80, y: 400 }, { x: x + 40, y: y + 40 });
  await expect.poll(() => page.title()).toBe('fired');
  expect(forward()).toBeGreaterThan(100);
  await touch('touchEnd');
  await expect.poll(forward).toBe(0);
});

test('a gamepad walks, shows its own controls and opens the menu', async ({ server, newPlayer }) => {
  const { player, page, forward } = await seated(server, newPlayer);
  const hold = (axes: number[], button = -1) =>
    page.evaluate(
      ([axes, button]) => {
        const buttons = Array.from({ length: 17 }, (_, index) => ({ pressed: index === button, value: 0 }));
        navigator.getGamepads = () => [{ mapping: 'standard', axes, buttons } as unknown as Gamepad];
      },
      [axes, button] as const,
    );

  await player.movesWhen(() => hold([0, -1, 0, 0]));
  await player.sees('.legend', 'L stickmove');
  // A stick at rest is never quite in the middle.
  await hold([0.05, -0.1, 0, 0]);
  await expect.poll(forward).toBe(0);
  await hold([0, 0, 0, 0], 9);
  await player.sees('.menu :focus', 'Resume');
  await hold([0, 0, 0, 0], 0);
  await page.locator('.menu').waitFor({ state: 'hidden' });
});
