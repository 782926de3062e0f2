/** The operator's page, for a platform: review, keys, moderation, recordings, and what each key sees. */

import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Page } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import { join } from '../../host/web/src/client/index.js';
import type { MadeKey, Scope } from '../../host/web/src/pages/ops/wire.js';
import { test } from './support/browser.js';
import { start } from './support/fleet.js';
import { call, DESKTOP, enterKey, forgive, HTML, ownServer, press, probeAs, rowsOf, signIn } from './support/ops.js';
import { quietRun, Server } from './support/server.js';

const sectionsOf = (page: Page) => page.locator('nav a').allTextContents();

async function keyFor(server: Server, scopes: Scope[], creator?: string): Promise<{ url: string; key: string }> {
  const { key } = await call<MadeKey>(server, 'POST', 'keys', { name: 'test', scopes, creator });
  return { url: server.url, key };
}

test('a creator’s version is tried, let through, made current and disabled', async ({ newPlayer }) => {
  const [server, operator] = [await ownServer(), await newPlayer(DESKTOP)];
  const ada = await keyFor(server, ['publish'], 'ada');
  await call(ada, 'POST', 'artifacts', await probeAs('heist', '1.0.0'));
  await call(server, 'POST', 'artifacts', await probeAs('other', '1.0.0'));
  await call(server, 'POST', 'artifacts', await probeAs('other', '2.0.0'));
  const page = await signIn(operator, server);
  const rows = rowsOf(page, 'Missions');
  const states = () => rows.locator('[data-title=State]').allTextContents();
  await expect.poll(states).toEqual([expect.stringMatching(/^held/), 'live', 'livecurrent']);

  await press(page, 'Make current other@1.0.0');
  await expect.poll(async () => (await states()).slice(1)).toEqual(['livecurrent', 'live']);

  await page.getByLabel('State of review').selectOption('held');
  await expect.poll(() => rows.count()).toBe(1);
  await operator.sees('#missions tbody', /heist.*ada.*1 bot.*fuel a tick.*MiB/);
  await press(rows, 'Set live');
  await operator.sees('#missions .pager', 'No published versions');
  const order = { mission: 'heist', seats: [{ account: 'bo' }] };
  await server.openRun(order);

  await page.getByLabel('State of review').selectOption('');
  await press(page, 'Disable heist@1.0.0');
  await press(page.getByRole('dialog'), 'Disable version');
  await expect.poll(async () => (await states())[0]).toMatch(/^disabled/);
  await expect(server.openRun(order)).rejects.toThrow();
});

test('a key is shown once and revoked, and the audit trail is paged', async ({ newPlayer }) => {
  const [server, operator] = [await ownServer(), await newPlayer(DESKTOP)];
  for (let count = 0; count < 15; count += 1) await call(server, 'PUT', 'queues/duel', { mission: 'turf-war' });
  const page = await signIn(operator, server);
  const dialog = page.getByRole('dialog');
  await press(page, 'New key');
  await dialog.getByLabel('Name').fill(HTML);
  await dialog.getByLabel('Creator, if').fill('ada');
  await dialog.getByLabel('operate:').check();
  await press(dialog, 'Make key');
  await operator.sees('dialog [role=alert]', /The API says.*operate/);
  await dialog.getByLabel('operate:').uncheck();
  await press(dialog, 'Make key');
  const made = { url: server.url, key: await page.locator('.secret').innerText() };
  await call(made, 'GET', 'missions');
  await press(dialog, 'Done');
  await operator.sees('#keys tbody', HTML);
  await expect.poll(() => page.content()).not.toContain(made.key);
  expect(await page.locator('main img').count()).toBe(0);

  await press(rowsOf(page, 'Keys'), 'Revoke');
  await press(dialog, 'Revoke key');
  await operator.sees('#keys .badge', 'revoked');
  await expect(call(made, 'GET', 'missions')).rejects.toThrow('401');

  await operator.sees('#audit tbody', /^revokeKey.*createKey/);
  await press(page.locator('#audit'), 'Older');
  await operator.sees('#audit .pager', 'Page 2');
  expect(await rowsOf(page, 'Audit trail').count()).toBe(2);
  forgive(operator, /400/);
});

test('players are kicked, and a run is ended and keeps its log', async ({ newPlayer }) => {
  const [server, operator] = [await ownServer(), await newPlayer(DESKTOP)];
  await server.publishProbe();
  const run = await server.openRun({ mission: 'probe', seats: [{ account: 'ada' }, { account: HTML }] });
  const joinUrls = [run.joinUrl(0), run.joinUrl(1), await server.playLevel('city', 'c/y?')] as const;
  const [stays, seated, visitor] = [await join(joinUrls[0]), await join(joinUrls[1]), await join(joinUrls[2])];
  onTestFinished(() => [stays, seated, visitor].forEach((player) => player.close()));
  await expect.poll(() => stays.phase?.gate).toBe('live');
  stays.action('do', [['log', 5, 2]]);
  const page = await signIn(operator, server);

  for (const [mission, account, player] of [
    ['probe', HTML, seated],
    ['city', 'c/y?', visitor],
  ] as const) {
    const room = rowsOf(page, 'Rooms').filter({ hasText: mission });
    await room.locator('summary').click();
    await press(room.locator('li').filter({ hasText: account }), 'Kick');
    await press(page.getByRole('dialog'), 'Kick player');
    await expect.poll(() => player.status.is).toBe('closed');
  }
  expect(stays.status.is).toBe('connected');

  await press(page, `End ${run.id}`);
  await press(page.getByRole('dialog'), 'End run');
  await press(page, `Details of ${run.id}`);
  await operator.sees('dialog.run', /abandoned[^]*kicked/);
  await operator.sees('.run-log pre', /xxxxx\n.*xxxxx/);
});

test('a recording plays in place, from a game server on another origin', async ({ newPlayer }) => {
  const api = await start('api');
  const host = await start('host', '--api', api.url);
  const operator = await newPlayer({ viewport: { width: 800, height: 600 } });
  const page = await signIn(operator, api);
  const seats = [{ account: 'ada', bot: true }];
  const run = await api.openRun({ mission: 'hold-out', params: { seconds: 3, enemies: 1 }, seats });
  const headers = { Authorization: `Bearer ${api.key}` };
  await expect.poll(async () => (await fetch(`${api.url}/api/v1/runs/${run.id}/replay`, { headers })).status).toBe(200);

  await press(page, `Details of ${run.id}`);
  await press(page.getByRole('dialog'), 'Watch');
  const replay = page.frameLocator('dialog iframe');
  await replay.locator('.result').getByText('Mission complete').waitFor();
  await replay.frameLocator('iframe').locator('.hud').waitFor();
  const address = await page.getByRole('link', { name: 'Open in a new tab' }).getAttribute('href');
  expect(address).toContain(`${host.url}/watch#token=`);
});

test('queues are listed, and a failed webhook is sent again', async ({ newPlayer }) => {
  let status = 500;
  const receiver = createServer((_, response) => response.writeHead(status).end());
  await once(receiver.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void receiver.close());
  const server = await Server.start(['serve'], {
    RUNHOST_WEBHOOK_URL: `http://127.0.0.1:${(receiver.address() as AddressInfo).port}`,
    RUNHOST_WEBHOOK_SECRET: `whsec_${btoa('x'.repeat(32))}`,
  });
  onTestFinished(() => server.stop());
  await call(server, 'PUT', 'queues/duel', { mission: 'turf-war', players: 2 });
  await call(server, 'POST', 'queues/duel/tickets', { seats: [{ account: 'ada' }] });
  const run = await server.openRun(quietRun('Bo'));
  await expect.poll(async () => JSON.stringify(await call(server, 'GET', 'webhooks/failed'))).toContain(run.id);

  const operator = await newPlayer(DESKTOP);
  const page = await signIn(operator, server);
  const cells = () => rowsOf(page, 'Queues').locator('td').allTextContents();
  await expect.poll(cells).toEqual(['duel', 'turf-war', '2', 'Never', '1']);
  await operator.sees('#webhooks tbody', new RegExp(`run.open ${run.id}.*500`));
  // Not before, or a try of the API's own could take the button away.
  await page.route('**/redeliver', (route) => {
    status = 204;
    return route.continue();
  });
  await press(page, 'Redeliver');
  await operator.sees('#audit', 'redeliverWebhook');
  await operator.sees('#webhooks', 'No webhook is failing');
});

test('a key sees only what it may use, and is refused nothing', async ({ newPlayer }) => {
  const [server, visitor] = [await ownServer(), await newPlayer(DESKTOP)];
  const { page } = visitor;
  const ada = await keyFor(server, ['read', 'runs', 'publish'], 'ada');
  await call(ada, 'POST', 'artifacts', await probeAs('heist', '1.0.0'));
  const order = { mission: 'heist', practice: true, seats: [{ account: 'bo' }] };
  const own = await call<{ id: string }>(ada, 'POST', 'runs', order);
  await server.openRun(quietRun('Cy'));
  const buttons = (within: string) => page.locator(within).getByRole('button').allTextContents();

  await page.goto(`${server.url}/ops`);
  await enterKey(visitor, ada.key);
  await expect.poll(() => sectionsOf(page)).toEqual(['Results', 'Mission errors', 'Missions', 'Usage']);
  await expect.poll(() => rowsOf(page, 'Results').locator('code').allTextContents()).toEqual([own.id]);
  await visitor.sees('#missions tbody', 'heist');
  expect(await buttons('#missions tbody')).not.toContain('Set live');
  await press(page, `Details of ${own.id}`);
  await expect.poll(() => buttons('dialog')).toEqual(['Done', 'End run']);
  await press(page, 'End run');
  await press(page.locator('dialog.confirm'), 'End run');
  await visitor.sees('dialog.run', 'abandoned');
  await press(page, 'Done');

  const fleet = ['Load', 'Servers', 'Rooms', 'Queues'];
  const sections: [Scope, string[]][] = [
    ['runs', []],
    ['publish', ['Missions']],
    ['operate', [...fleet, 'Missions', 'Webhooks', 'Audit trail']],
    ['read', [...fleet, 'Results', 'Mission errors', 'Missions', 'Usage', 'Webhooks']],
  ];
  for (const [scope, expected] of sections) {
    await press(page, 'Sign out');
    await enterKey(visitor, (await keyFor(server, [scope])).key);
    await visitor.sees('main', expected.length > 0 ? 'heist' : 'nothing to see');
    expect(await sectionsOf(page), scope).toEqual(expected);
  }
  await rowsOf(page, 'Rooms').filter({ hasText: 'hold-out' }).locator('summary').click();
  expect(await buttons(':is(#servers, #rooms, #missions) tbody')).toEqual([]);
  // A 403 would be in the console, which must be clean.
});
