import { expect, onTestFinished } from 'vitest';
import { join } from '../../host/web/src/client/index.js';
import { test } from './support/browser.js';

test('the next round is played on another map, over the same connection', async ({ server, newPlayer }) => {
  const run = await server.openRun({
    mission: 'turf-war',
    params: { roundS: 10 },
    timing: { roundEndS: 0 },
    seats: [0, 1].map((team) => ({ account: `account-${team}`, team })),
  });
  const rival = await join(run.joinUrl(1));
  onTestFinished(() => rival.close());
  const ada = await newPlayer();
  let sockets = 0;
  ada.page.on('websocket', () => sockets++);
  await ada.page.goto(server.gamePage(run.joinUrl(0)));
  await ada.playing();
  const map = () => ada.page.evaluate(() => runhost.map);
  const first = await map();
  const others = Object.keys(rival.welcome?.scene.maps ?? {}).filter((name) => name !== first);

  await expect.poll(map).toBeOneOf(others);
  await ada.playing();
  await ada.walk();
  expect(sockets).toBe(1);
});
