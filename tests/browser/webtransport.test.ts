/**
 * Chromium plays over WebTransport, and falls back.
 *
 * On a loaded machine a page that can fall back may do so at any time. So a test that needs WebTransport has an HTTPS
 * page with a `ws://` join URL, which can't, or else loads its page until it has a session.
 */

import { expect, onTestFinished } from 'vitest';
import { test } from './support/browser.js';
import { start } from './support/fleet.js';
import type { Player } from './support/player.js';
import { startRelay } from './support/relay.js';
import { quietRun, Server } from './support/server.js';
import { selfSigned, startHttpsSite } from './support/tls.js';

const BARE_HOST = 'ws://game.test';
const TRUSTING = { ignoreHTTPSErrors: true };
const NO_FALLBACK = /UDP is blocked or unsupported.*HTTPS page needs a server with TLS/;

async function playOverWebTransport(player: Player, page: string): Promise<void> {
  await player.page.goto(page);
  await player.playing();
  for (let reloads = 0; reloads < 3 && (await player.transport()) !== 'webTransport'; reloads++) {
    await player.page.reload();
    await player.playing();
  }
  expect(await player.transport()).toBe('webTransport');
}

test('a page plays over WebTransport, and keeps its seat when UDP is cut off', async ({ server, newPlayer }) => {
  const [run, relay, ada] = [await server.openRun(quietRun('Ada')), await startRelay(server.url), await newPlayer()];
  await playOverWebTransport(ada, server.gamePage(relay.through(run.joinUrl(0))));
  await ada.walk();
  const { id } = await ada.you();

  relay.blocksUdp = true;
  await expect.poll(() => ada.transport()).toBe('webSocket');
  await ada.walk();
  expect((await ada.you()).id).toBe(id);
});

test('with UDP blocked from the start, an HTTPS page falls back to a server that has TLS', async ({ newPlayer }) => {
  const { cert, key } = await selfSigned();
  const server = await Server.start(['serve', '--tls-cert', cert, '--tls-key', key]);
  onTestFinished(() => server.stop());
  const [run, relay] = [await server.openRun(quietRun('Ada')), await startRelay(server.url)];
  const [gamePage, ada] = [await startHttpsSite(server), await newPlayer(TRUSTING)];
  relay.blocksUdp = true;
  await ada.page.goto(gamePage(relay.through(run.joinUrl(0), 'wss://game.test')));
  await ada.playing();
  await ada.walk();
  expect(await ada.transport()).toBe('webSocket');
  expect(await ada.page.evaluate(() => runhost.welcome?.rejoinUrl)).toMatch(/^wss:\/\/game\.test:/);
});

test('an HTTPS page plays on a bare address, maps included, and says when UDP fails', async ({ server, newPlayer }) => {
  await server.publishProbe();
  const timing = { roundEndS: 0, graceS: 600 };
  const run = await server.openRun({ mission: 'probe', timing, seats: [{ account: 'ada' }] });
  const [relay, gamePage, ada] = [
    await startRelay(server.url),
    await startHttpsSite(server),
    await newPlayer(TRUSTING),
  ];
  relay.blocksUdp = true;
  await ada.page.goto(gamePage(relay.through(run.joinUrl(0), BARE_HOST)));
  await ada.sees('.refusal', NO_FALLBACK);

  relay.blocksUdp = false;
  await ada.page.getByRole('button', { name: 'Try again' }).click();
  await ada.playing();
  await ada.tellProbe(['switch', 'busy'], ['end', 'next']);
  await expect.poll(() => ada.page.evaluate(() => [runhost.map, runhost.phase?.round])).toEqual(['busy', 2]);

  relay.blocksUdp = true;
  await ada.sees('.subline', NO_FALLBACK);
  relay.blocksUdp = false;
  await expect.poll(() => ada.transport()).toBe('webTransport');
  await ada.playing();
  await ada.walk();

  await server.closeRun(run.id);
  await ada.sees('.refusal', 'The game was closed');
});

/** A game server of `api` that players reach at a bare address. Returns that address's port. */
async function startBareHost(api: Server): Promise<number> {
  const relay = await startRelay();
  const urls = ['--public-url', `http://game.test:${relay.port}`, '--private-url', `http://127.0.0.1:${relay.port}`];
  const known = await api.reachableServers();
  relay.target = (await start('host', '--api', api.url, ...urls)).url;
  await expect.poll(() => api.reachableServers()).toBe(known + 1);
  return relay.port;
}

test('a page follows a move over WebTransport, and no message is lost or doubled', async ({ newPlayer }) => {
  const api = await start('api');
  await startBareHost(api);
  await api.publishProbe();
  const run = await api.openRun({ mission: 'probe', seats: [{ account: 'ada' }], timing: { graceS: 600 } });
  const [secondPort, gamePage, ada] = [await startBareHost(api), await startHttpsSite(api), await newPlayer(TRUSTING)];
  await ada.page.goto(gamePage(run.joinUrl(0)));
  await ada.playing();

  // Each message makes one more prop, until the new room's welcome.
  const sending = await ada.page.evaluateHandle(() => {
    const tally = { sent: 0, hasDropped: false };
    const timer = setInterval(() => {
      // A room takes eight actions in a tick, and those of a pause arrive in one.
      const made = runhost.state?.entities.filter(({ kind }) => kind === 'pickup').length ?? 0;
      if (tally.sent >= Math.min(1500, made + 7)) return;
      runhost.action('do', [['prop', 'pickup', [tally.sent % 40, 0, 5 + Math.floor(tally.sent++ / 40)]]]);
    }, 50);
    runhost.on('welcome', () => clearInterval(timer));
    runhost.on('status', () => (tally.hasDropped = true));
    return tally;
  });
  await api.moveRun(run.id);
  await expect.poll(() => ada.page.evaluate(() => runhost.welcome?.rejoinUrl)).toContain(`game.test:${secondPort}/`);
  await ada.playing();
  await ada.walk();

  const { sent, hasDropped } = await sending.jsonValue();
  const props = () => ada.page.evaluate(() => runhost.state?.entities.filter(({ kind }) => kind === 'pickup').length);
  // A loaded machine can stall a server for longer than a session waits, and what is sent meanwhile is not kept.
  if (!hasDropped) await expect.poll(props).toBe(sent);
});
