/** A fleet as it is deployed: the page, the API and the game server on three origins, each under a path prefix. */

import { expect } from 'vitest';
import { test } from './support/browser.js';
import { start } from './support/fleet.js';
import { startProxy, type Proxy } from './support/proxy.js';
import { quietRun, type Server } from './support/server.js';

async function behind(proxy: Proxy, ...command: string[]): Promise<Server> {
  const server = await start(...command, '--public-url', proxy.url);
  proxy.target = server.url;
  return server;
}

test('a fleet is played, called and operated from other origins', async ({ newPlayer }) => {
  const [site, front, game] = [await startProxy('/games/one'), await startProxy('/a'), await startProxy('/eu/1')];
  const api = await behind(front, 'api', '--cors-origin', new URL(site.url).origin);
  await behind(game, 'host', '--api', front.url);
  // This one only lends its page.
  await behind(site, 'host');
  const player = await newPlayer();

  await player.page.goto(`${front.url}/ops/`);
  await player.page.getByLabel('API key').fill(api.key);
  await player.page.keyboard.press('Enter');
  await player.sees('#servers .badge', 'ok');

  const run = await api.openRun({ ...quietRun('Ada'), timing: { countdownS: 0, graceS: 600 } });
  expect(run.joinUrl(0)).toContain(`${game.url.replace('http', 'ws')}/rooms/`);
  for (const page of [`${front.url}/play`, `${site.url}/play/`]) {
    await player.page.goto(`${page}#join=${encodeURIComponent(run.joinUrl(0))}`);
    await player.playing();
    await player.walk();
  }

  const listed = await player.page.evaluate(
    async ({ document, key }) => {
      const { servers } = (await (await fetch(document)).json()) as { servers: [{ url: string }] };
      const headers = { Authorization: `Bearer ${key}`, traceparent: `00-${'1'.repeat(32)}-${'2'.repeat(16)}-01` };
      return (await fetch(new URL(`${servers[0].url}/runs`, document), { headers })).text();
    },
    { document: `${front.url}/api/v1/openapi.json`, key: api.key },
  );
  expect(listed).toContain(run.id);
});

test('a page plays on through a move, which the operator sees', async ({ newPlayer }) => {
  const api = await start('api');
  const first = await start('host', '--api', api.url);
  await expect.poll(() => api.reachableServers()).toBe(1);
  const run = await api.openRun({ ...quietRun('Ada'), timing: { graceS: 600 } });
  const player = await newPlayer();
  await player.page.goto(api.gamePage(run.joinUrl(0)));
  await player.playing();
  const { id } = await player.you();

  await start('host', '--api', api.url);
  await expect.poll(() => api.reachableServers()).toBe(2);
  await first.terminate();
  await player.walk();
  expect((await player.you()).id).toBe(id);

  await api.closeRun(run.id);
  await player.page.goto(`${api.url}/ops/`);
  await player.page.getByLabel('API key').fill(api.key);
  await player.page.keyboard.press('Enter');
  await player.sees('#servers th', 'Unshipped');
});
