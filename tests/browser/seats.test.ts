import type { WebSocketRoute } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import { distance, join } from '../../host/web/src/client/index.js';
import { test } from './support/browser.js';
import { quietRun } from './support/server.js';

test('a player who reloads in the middle of a run gets the same pawn', async ({ server, newPlayer }) => {
  const run = await server.openRun(quietRun('Ada'));
  const ada = await newPlayer();
  await ada.page.goto(server.gamePage(run.joinUrl(0)));
  await ada.playing();
  await ada.walk();
  const before = await ada.you();

  await ada.page.reload();
  await ada.playing();
  const after = await ada.you();
  expect(after.id).toBe(before.id);
  expect(distance(after.position, before.position)).toBeLessThan(0.1);
  await ada.walk();
});

test('a player whose link breaks is told so, and comes back by itself', async ({ server, newPlayer }) => {
  const run = await server.openRun(quietRun('Ada'));
  const ada = await newPlayer();
  const links: WebSocketRoute[] = [];
  let down = false;
  await ada.withoutWebTransport();
  await ada.page.routeWebSocket(/\/ws\?/, async (link) => {
    if (down) await link.close({ code: 1011 });
    else links.push(link, link.connectToServer());
  });
  await ada.page.goto(server.gamePage(run.joinUrl(0)));
  await ada.playing();
  const { id } = await ada.you();

  down = true;
  for (const link of links.splice(0)) await link.close({ code: 1011 });
  await ada.sees('.banner', /^Reconnecting…$/);
  await ada.sees('.subline', 'Keep this page open');
  down = false;
  await ada.sees('.banner', /^$/);
  await ada.playing();
  await ada.walk();
  expect((await ada.you()).id).toBe(id);
});

test('a page that is reloaded in an outage waits, and the player can leave in one', async ({ server, newPlayer }) => {
  const run = await server.openRun(quietRun('Ada'));
  const ada = await newPlayer();
  const links: WebSocketRoute[] = [];
  let down = false;
  await ada.withoutWebTransport();
  await ada.page.route('**/scene', (route) => (down ? route.fulfill({ body: 'Back soon' }) : route.continue()));
  await ada.page.routeWebSocket(/\/ws\?/, async (link) => {
    if (down) await link.close({ code: 1011 });
    else links.push(link, link.connectToServer());
  });
  await ada.page.goto(server.gamePage(run.joinUrl(0)));
  await ada.playing();

  down = true;
  await ada.page.reload();
  await ada.sees('.loading', /cannot be reached.*Back to the lobby/);
  down = false;
  await ada.playing();

  down = true;
  for (const link of links.splice(-2)) await link.close({ code: 1011 });
  await ada.sees('.banner', 'Reconnecting');
  await ada.page.keyboard.press('Escape');
  await ada.page.getByRole('button', { name: 'Leave' }).click();
  await ada.page.getByRole('button', { name: 'Leave for good?' }).click();
  await ada.sees('.refusal', 'You left the game');
});

test('a player who is voted out is told so, and stays out', async ({ server, newPlayer }) => {
  const run = await server.openRun(quietRun('Ada', 'Ben', 'Cy'));
  const [ada, cy] = [await newPlayer(), await newPlayer()];
  const ben = await join(run.joinUrl(1));
  onTestFinished(() => ben.close());
  await ada.page.goto(server.gamePage(run.joinUrl(0)));
  await cy.page.goto(server.gamePage(run.joinUrl(2)));
  await ada.playing();
  await cy.playing();

  await ada.page.keyboard.press('Escape');
  await ada.page.locator('.players li', { hasText: 'Cy' }).getByRole('button', { name: 'Vote out' }).click();
  await ada.sees('.ballot', /Remove Cy\?1 of 2 votes/);
  ben.vote(2, true);

  await cy.sees('.refusal', 'Your team voted you out');
  await ada.sees('.roster .gone', 'Cy');
  await expect(join(run.joinUrl(2))).rejects.toMatchObject({ reason: 'seatGone' });
});

test('a second tab takes the seat over, and the first does not fight for it', async ({ server, newPlayer }) => {
  const run = await server.openRun(quietRun('Ada'));
  const [first, second] = [await newPlayer(), await newPlayer()];
  let sockets = 0;
  await first.withoutWebTransport();
  first.page.on('websocket', () => sockets++);
  await first.page.goto(server.gamePage(run.joinUrl(0)));
  await first.playing();
  await second.page.goto(server.gamePage(run.joinUrl(0)));
  await first.sees('.refusal', 'taken over by another tab');
  await second.playing();
  await second.walk();

  await server.closeRun(run.id);
  await second.sees('.refusal', 'The game was closed');
  expect(sockets, 'of the first tab').toBe(1);
});

test('a wrong token is refused in plain words', async ({ server, newPlayer }) => {
  const run = await server.openRun(quietRun('Ada'));
  const ada = await newPlayer();
  await ada.page.goto(server.gamePage(run.joinUrl(0).replace('token=', 'token=x')));
  // Nothing of the server's own words, and no retry, which could not help.
  await ada.sees('.refusal', /^This join link is not valid, or has expired\.Back to the lobby$/);
  // Browsers log every answer that is an error.
  expect(ada.complaints.splice(0)).toEqual([expect.stringContaining('401')]);
});

test('a name is shown as text, never as markup', async ({ server, newPlayer }) => {
  const name = '<img src=x><b>Ada</b>';
  const run = await server.openRun(quietRun(name));
  const ada = await newPlayer();
  await ada.page.goto(server.gamePage(run.joinUrl(0)));
  await ada.playing();
  await ada.page.keyboard.press('Escape');
  await ada.sees('.roster', name);
  await ada.sees('.players', name);
  expect(await ada.page.locator('img, b').count()).toBe(0);
});
