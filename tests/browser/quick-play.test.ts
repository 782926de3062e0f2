import { expect } from 'vitest';
import type { LobbyTicket, MadeTicket } from '../../host/web/src/client/index.js';
import { test } from './support/browser.js';
import { awkwardTargets, follow, press, seatOf } from './support/lobby.js';
import type { Player } from './support/player.js';

const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };

const quickPlay = ({ page }: Player, mission: string) =>
  page.locator(`[data-mission="${mission}"]`).getByRole('button', { name: 'Quick play' });

/** Presses Quick play, and returns the address of the ticket. */
async function search(guest: Player, mission: string): Promise<string> {
  const made = guest.page.waitForResponse('**/lobby/tickets');
  await quickPlay(guest, mission).click();
  const response = await made;
  return `${response.url()}/${((await response.json()) as MadeTicket).id}`;
}

const statusOf = async (ticket: string) => ((await (await fetch(ticket)).json()) as LobbyTicket).status;

test('two guests who press Quick play meet in one run, and those who gave up do not', async ({ server, newPlayer }) => {
  const [ada, bob] = [await newPlayer(PHONE), await newPlayer()];
  await server.publishProbe();
  await Promise.all([ada, bob].map(({ page }) => page.goto(server.url)));

  // Bots fill a real ticket's run after ten seconds, so the dialog is looked over with one that waits for ever.
  await ada.page.route('**/lobby/tickets', (route) => route.fulfill({ status: 201, json: { id: 'held' } }), {
    times: 1,
  });
  await ada.page.route('**/lobby/tickets/held*', (route) =>
    route.request().method() === 'DELETE' ? route.fulfill({ status: 204 }) : undefined,
  );
  await search(ada, 'probe');
  await ada.sees('dialog[open]', 'Looking for players');
  expect(await awkwardTargets(ada.page)).toEqual([]);
  expect(await quickPlay(ada, 'city').count(), 'a level has no matches').toBe(0);
  await press(ada, 'Cancel');

  const cancelled = await search(ada, 'probe');
  await press(ada, 'Cancel');
  await expect.poll(() => statusOf(cancelled)).toBe('cancelled');

  const left = await search(ada, 'probe');
  await ada.page.reload();
  await expect.poll(() => statusOf(left)).toBe('cancelled');

  await Promise.all([ada, bob].map((guest) => quickPlay(guest, 'probe').waitFor()));
  await Promise.all([ada, bob].map((guest) => quickPlay(guest, 'probe').click()));
  await Promise.all([ada.playing(), bob.playing()]);
  const [first, second] = [await seatOf(ada), await seatOf(bob)];
  expect(first.run).toBe(second.run);
  expect(first.seat).not.toBe(second.seat);

  await bob.tellProbe(['end', 'complete']);
  await follow(bob, 'Watch the replay');
  await bob.sees('aside .result', 'Mission complete');
  await follow(ada, 'Back to the lobby');
  await ada.sees('h1', 'Pick a mission');
});

test('Quick play says when its ticket expires, and when it is refused', async ({ server, newPlayer }) => {
  const guest = await newPlayer(PHONE);
  const { page } = guest;
  await page.route('**/lobby/tickets', (route) => route.fulfill({ status: 201, json: { id: 'old' } }), { times: 1 });
  await page.route('**/lobby/tickets/old?*', (route) =>
    route.fulfill({ json: { status: 'expired', run: null, joinUrl: null } }),
  );
  await page.goto(server.url);
  await quickPlay(guest, 'hold-out').click();
  await guest.sees('.problem:visible', 'No game was found in time');

  await page.route('**/lobby/tickets', (route) => route.continue({ postData: { mission: 'none' } }));
  await press(guest, 'Try again');
  await guest.sees('.problem:visible', 'no longer has that mission');
  expect(await page.locator('dialog[open]').count()).toBe(0);
  // Browsers log every answer that is an error.
  expect(guest.complaints.splice(0)).toEqual([expect.stringContaining('404')]);
});
