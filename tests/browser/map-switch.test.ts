import { expect } from 'vitest';
import { test } from './support/browser.js';

test('the next round is played on another map, over the same connection', async ({ server, newPlayer }) => {
  await server.publishProbe();
  const run = await server.openRun({ mission: 'probe', timing: { roundEndS: 0 }, seats: [{ account: 'ada' }] });
  const ada = await newPlayer();
  let sockets = 0;
  await ada.withoutWebTransport();
  ada.page.on('websocket', () => sockets++);
  await ada.page.goto(server.gamePage(run.joinUrl(0)));
  await ada.playing();
  const map = () => ada.page.evaluate(() => runhost.map);
  expect(await map()).toBe('flat');

  await ada.tellProbe(['switch', 'busy'], ['end', 'next']);
  await expect.poll(map).toBe('busy');
  // Or the first round would pass for it, and the respawn for a walk.
  await expect.poll(() => ada.page.evaluate(() => runhost.phase?.round)).toBe(2);
  await ada.playing();
  await expect.poll(async () => (await ada.you()).position[1]).toBeCloseTo(10, 0);
  await ada.walk();
  expect((await ada.you()).position[1], 'the floor of that map').toBeCloseTo(10, 0);
  expect(sockets).toBe(1);
});
