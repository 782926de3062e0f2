import { readFile } from 'node:fs/promises';
import type { Locator, Route } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import { join } from '../../host/web/src/client/index.js';
import type { RoomList } from '../../host/web/src/pages/ops/wire.js';
import { test } from './support/browser.js';
import { start } from './support/fleet.js';
import { call, DESKTOP, enterKey, forgive, HTML, ownServer, press, probeAs, rowsOf, signIn } from './support/ops.js';
import { quietRun } from './support/server.js';

const hasFocus = (element: Locator) => element.evaluate((self) => self === document.activeElement);

test('only the right key opens the page, and only the tab keeps it', async ({ server, newPlayer }) => {
  const operator = await newPlayer(DESKTOP);
  const { page } = operator;
  const urls: string[] = [];
  page.on('request', (request) => urls.push(request.url()));
  const stored = () => page.evaluate(() => [sessionStorage, localStorage].map((store) => JSON.stringify(store)));
  for (const wrong of ['wrong', 'ключ']) {
    // Afresh, so that the alert is about this key.
    await page.goto(`${server.url}/ops`);
    await enterKey(operator, wrong);
    await operator.sees('[role=alert]', 'That is not the API key');
  }
  expect(await page.locator('section').count()).toBe(0);

  await enterKey(operator, server.key);
  await operator.sees('#servers .badge', 'ok');
  await page.reload();
  await operator.sees('#servers .badge', 'ok');
  expect(await stored()).toEqual([expect.stringContaining(server.key), '{}']);
  expect([...urls, page.url()].join()).not.toContain(server.key);

  await press(page, 'Sign out');
  await page.getByLabel('API key').waitFor();
  expect(await page.locator('section').count()).toBe(0);
  expect((await stored()).join()).not.toContain(server.key);

  await page.evaluate(() => sessionStorage.setItem('runhost.apiKey', 'a key that was rotated out'));
  await page.reload();
  await operator.sees('.key-form [role=alert]', 'no longer takes that key');
  forgive(operator, /401/);
});

test('rooms, seats and plots follow the server, and close and drain ask first', async ({ newPlayer }) => {
  const [server, operator] = [await ownServer(), await newPlayer(DESKTOP)];
  const page = await signIn(operator, server);
  await operator.sees('#rooms', 'No room is open');
  const run = await server.openRun({ ...quietRun(), seats: [{ account: HTML }, { account: 'bob' }] });
  await server.playLevel('city', 'cy');
  const room = rowsOf(page, 'Rooms').filter({ hasText: run.id });
  await room.getByText('2 waiting').click();
  await operator.sees('#servers [data-title=Players]', /^[23] \/ 1,024$/);

  const player = await join(run.joinUrl(0));
  onTestFinished(() => player.close());
  await room.getByText(`${HTML} seat 0 · Survivors · present`).waitFor();
  expect(await hasFocus(room.locator('summary')), 'a refresh leaves the focus').toBe(true);
  expect(await page.locator('main img').count()).toBe(0);
  await page.getByRole('img', { name: 'Rooms over time: from 0 to 2' }).waitFor();
  await page.getByRole('img', { name: /^Players over time: from 0 to [23]/ }).waitFor();
  await page.getByRole('img', { name: /^Lateness, ms over time: from \d/ }).waitFor();
  const hasGreenLine = (canvas: HTMLCanvasElement) => {
    const pixels = canvas.getContext('2d')?.getImageData(0, 0, canvas.width, canvas.height).data ?? [];
    return pixels.some((red, at) => at % 4 === 0 && (pixels[at + 1] ?? 0) - red > 100);
  };
  expect(await page.locator('canvas').first().evaluate(hasGreenLine)).toBe(true);

  const dialog = page.getByRole('dialog');
  for (const question of [`Close ${run.id}`, 'Drain']) {
    await press(page, question);
    await dialog.waitFor();
    await page.keyboard.press('Enter');
    await dialog.waitFor({ state: 'hidden' });
  }
  // Had either been done, this would be refused or the room would be gone.
  await server.closeRun((await server.openRun(quietRun('Di'))).id);
  expect(player.status.is).toBe('connected');

  await press(room, 'Close');
  await press(dialog, 'Close room');
  await expect.poll(() => player.status.is).toBe('closed');
  await room.waitFor({ state: 'detached' });
  await press(rowsOf(page, 'Rooms').filter({ hasText: 'city' }), 'Close');
  await press(dialog, 'Close room');
  await operator.sees('#rooms', 'No room is open');

  await press(page, 'Drain');
  await press(dialog, 'Drain server');
  await operator.sees('#servers .badge', 'draining');
  await expect(server.openRun(quietRun('Eve'))).rejects.toThrow('CITY_BUSY');

  await press(page, 'Undo drain');
  await press(dialog, 'Take rooms');
  await operator.sees('#servers .badge', 'ok');
  await server.openRun(quietRun('Eve'));
});

test('results are paged and filtered, and one opens to its seats and recording', async ({ newPlayer }) => {
  const [server, operator] = [await ownServer(), await newPlayer(DESKTOP)];
  const played = await server.openRun({
    mission: 'hold-out',
    params: { seconds: 3, enemies: 1 },
    seats: [{ account: HTML, bot: true }],
  });
  const lost = await server.openRun({ ...quietRun('Ada'), timing: { noShowS: 0.1 } });
  for (let count = 0; count < 15; count += 1) await server.closeRun((await server.openRun(quietRun('Bo'))).id);
  const page = await signIn(operator, server);
  const [rows, dialog] = [rowsOf(page, 'Results'), page.getByRole('dialog')];
  const ids = () => rows.locator('code').allTextContents();
  await expect.poll(ids).toHaveLength(15);
  await press(page.locator('#results'), 'Older');
  await expect.poll(ids).toEqual([lost.id, played.id]);

  await page.getByLabel('Status').selectOption('lost');
  await expect.poll(ids).toEqual([lost.id]);
  await press(rows, 'Details');
  await operator.sees('dialog', 'Nobody came (noShow)');
  await operator.sees('dialog', /Roster\s*account-0/);
  expect(await dialog.getByRole('button', { name: 'Download recording' }).getAttribute('aria-disabled')).toBe('true');
  await page.keyboard.press('Escape');

  await page.getByLabel('Status').selectOption('');
  await expect.poll(ids).toHaveLength(15);
  let isSlow = true;
  const held: Route[] = [];
  await page.route(/account=/, (route) => (isSlow ? held.push(route) : route.continue()));
  await page.getByLabel('Account').pressSequentially(HTML);
  await expect.poll(() => held.length).toBeGreaterThan(0);
  // Requests reach the route in order, so by this one's answer all those of the keys have.
  await page.evaluate(() => fetch('ops').then(() => undefined));
  expect(held.length, 'one request at a time').toBe(1);
  isSlow = false;
  await held[0]?.continue();
  await expect.poll(ids).toEqual([played.id]);
  await page.getByLabel('Run id').fill(played.id);
  await page.keyboard.press('Enter');
  await operator.sees('dialog', /Mission complete[^]*Waves[a-z ]* \d[^]*<img src=x>seat 0 · Survivors/);

  const recording = () =>
    fetch(`${server.url}/api/v1/runs/${played.id}/replay`, { headers: { Authorization: `Bearer ${server.key}` } });
  await expect.poll(async () => (await recording()).status).toBe(200);
  const [download] = await Promise.all([page.waitForEvent('download'), press(dialog, 'Download recording')]);
  expect(download.suggestedFilename()).toBe(`${played.id}.journal`);
  expect(await readFile(await download.path())).toEqual(Buffer.from(await (await recording()).arrayBuffer()));
  forgive(operator, /404/);
});

test('a mission error shows its cause and backtrace as text', async ({ server, newPlayer }) => {
  await server.publishProbe();
  const breakDown = (command: unknown[]) => {
    const params: object = { on: { tick: [command] } };
    return server.openRun({ mission: 'probe', seats: [{ account: 'ada', bot: true }], params: { ...params } });
  };
  await server.closeRun((await server.openRun(quietRun('No error'))).id);
  await breakDown(['panic', 3]);
  const operator = await newPlayer(DESKTOP);
  const page = await signIn(operator, server);
  await page.locator('#errors summary').getByText('index out of bounds').click();
  await operator.sees('#errors details[open] pre', /commands\.rs:\d+[^]*\n\s+in /);
  await page.locator('#errors pre').selectText();

  await breakDown(['marker?', HTML]);
  await operator.sees('#errors summary', `has no marker "${HTML}"`);
  expect(await page.locator('#errors li').count()).toBe(2);
  expect(await page.evaluate(() => String(getSelection())), 'the selection').toContain('index out of bounds');
  await page.getByLabel('Outcome').selectOption('error');
  await expect.poll(() => rowsOf(page, 'Results').locator('.badge').allTextContents()).toEqual(['error', 'error']);
  await press(rowsOf(page, 'Results').first(), 'Details');
  await operator.sees('dialog pre', HTML);
  expect(await page.locator('main img').count()).toBe(0);
});

test('a level room’s crash shows among the mission errors', async ({ newPlayer }) => {
  const [server, operator] = [await ownServer(), await newPlayer(DESKTOP)];
  await call(server, 'POST', 'artifacts', await probeAs('plaza', '1.0.0', 'level'));
  await signIn(operator, server);
  const player = await join(await server.playLevel('plaza', 'ada'));
  onTestFinished(() => player.close());
  await expect.poll(() => player.phase?.gate).toBe('live');
  player.action('do', [['panic', 3]]);
  await operator.sees('#errors summary', /plaza@1\.0\.0.* in a level room.*index out of bounds/);
});

test('a trailing space does not defeat the account filter', async ({ newPlayer }) => {
  const [server, operator] = [await ownServer(), await newPlayer(DESKTOP)];
  const wanted = await server.openRun({ ...quietRun(), seats: [{ account: 'ada' }] });
  await server.openRun(quietRun('Bo'));
  const page = await signIn(operator, server);
  const ids = () => rowsOf(page, 'Results').locator('code').allTextContents();
  await expect.poll(ids).toHaveLength(2);
  await page.getByLabel('Account').fill('ada ');
  await expect.poll(ids).toEqual([wanted.id]);
});

test('an unreachable server’s room shows as closed, and the server can be forgotten', async ({ newPlayer }) => {
  const api = await start('api');
  const host = await start('host', '--api', api.url);
  const operator = await newPlayer(DESKTOP);
  const page = await signIn(operator, api);
  const run = await api.openRun(quietRun('Ada'));
  await operator.sees('#rooms', run.id);
  await host.kill();
  await operator.sees('#rooms', 'when last heard');

  await press(rowsOf(page, 'Rooms'), 'Close');
  await press(page.getByRole('dialog'), 'Close room');
  await operator.sees('#rooms [data-title=Phase] .badge', /^closed$/);

  await press(rowsOf(page, 'Servers'), 'Forget');
  await press(page.getByRole('dialog'), 'Forget server');
  await operator.sees('#servers', 'No game server has registered');
  forgive(operator, /404/);
});

test('behind a proxy with a path prefix, an outage shows a banner and passes', async ({ server, newPlayer }) => {
  const operator = await newPlayer(DESKTOP);
  let isDown = false;
  await operator.page.route('**', async (route) => {
    const url = route.request().url();
    if (isDown || !url.startsWith(`${server.url}/eu/`)) return route.abort();
    return route.continue({ url: url.replace('/eu/', '/') });
  });
  const page = await signIn(operator, server, `${server.url}/eu`);
  const banner = page.getByRole('alert').filter({ hasText: 'The API does not answer' });
  isDown = true;
  await banner.waitFor();
  expect(await rowsOf(page, 'Servers').count()).toBe(1);
  const run = await server.openRun(quietRun('Ada'));
  isDown = false;
  await rowsOf(page, 'Rooms').getByText(run.id).waitFor();
  await banner.waitFor({ state: 'hidden' });
  forgive(operator, /ERR_FAILED/);
});

test('a thousand rooms are paged and searched on a phone', async ({ server, newPlayer }) => {
  const operator = await newPlayer({ viewport: { width: 360, height: 700 } });
  const rooms: RoomList['rooms'] = Array.from({ length: 1000 }, (_, index) => ({
    id: `room-${1000 + index}`,
    mission: 'city',
    digest: null,
    players: 1,
    capacity: 64,
    seats: [{ seat: 0, account: `${'long'.repeat(60)}-${index}!`, team: 0, state: 'present' }],
  }));
  await operator.page.route('**/rooms', (route) => route.fulfill({ json: { rooms } }));
  const page = await signIn(operator, server);
  const rows = rowsOf(page, 'Rooms');
  await press(page.locator('#rooms'), 'Next');
  await operator.sees('#rooms .pager', '21–40 of 1,000');
  expect(await rows.count()).toBe(20);

  await rows.first().locator('summary').click();
  rooms.shift();
  await operator.sees('#rooms .pager', '21–40 of 999');
  expect(await rows.getByText('long-20!').isVisible(), 'an open room is not pushed off the page').toBe(true);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(360);

  await page.getByLabel('Filter rooms').fill('CITY long-777!');
  expect(await rows.locator('code').allTextContents()).toEqual(['room-1777']);
});
