import { expect } from 'vitest';
import { test } from './support/browser.js';
import type { Player } from './support/player.js';

/** The lobby's page offers no settings, so they are added to its request. */
async function withSettings({ page }: Player, params: object): Promise<void> {
  await page.route('**/lobby/parties', (route) => {
    const party = route.request().postDataJSON() as object;
    return route.continue({ postData: { ...party, params, timing: { gatherS: 120, countdownS: 0 } } });
  });
}

const missionButton = ({ page }: Player, mission: string, name: string) =>
  page.locator(`[data-mission="${mission}"]`).getByRole('button', { name });

test('two friends meet in the lobby, move, and see the result that the API stores', async ({ server, newPlayer }) => {
  const [host, friend] = [await newPlayer(), await newPlayer()];
  await server.publishProbe();
  await withSettings(host, {});
  await host.page.goto(server.url);
  await missionButton(host, 'probe', 'Invite friends').click();
  const invite = await host.page.getByLabel('Invite link').inputValue();
  expect([...new URL(invite).searchParams.keys()]).toEqual(['party']);

  await friend.page.goto(invite);
  await friend.sees('.party', /Waiting for .+ to start/);
  await host.sees('.party', 'Players: 2 of 4');
  await host.page.getByLabel('Bots fill empty seats').uncheck();
  await host.page.getByRole('button', { name: 'Start' }).click();

  for (const player of [host, friend]) {
    await player.playing();
    expect(player.page.url(), 'the address bar holds no token').toBe(`${server.url}/play`);
    await player.walk();
  }
  await host.tellProbe(['end', 'complete']);
  for (const player of [host, friend]) {
    await player.sees('.result h1', 'Mission complete');
    expect(await player.page.locator('.result tbody tr').count()).toBe(2);
  }
  const run = await host.page.evaluate(() => runhost.welcome?.run ?? '');
  await expect.poll(() => server.resultOf(run)).toMatchObject({ outcome: 'complete', guest: true });
  await host.page.getByRole('link', { name: 'Back to the lobby' }).click();
  await host.sees('.activity', 'Mission complete');
});

test('a visitor takes an open seat of a run that is under way', async ({ server, newPlayer }) => {
  const [host, visitor] = [await newPlayer(), await newPlayer()];
  await withSettings(host, { seconds: 600, enemies: 0 });
  await host.page.goto(server.url);
  await host.page.getByLabel('Bots fill empty seats').uncheck();
  await missionButton(host, 'hold-out', 'Play now').click();
  await host.playing();

  await visitor.page.goto(server.url);
  await visitor.page.getByRole('link', { name: 'Join' }).click();
  await visitor.playing();
  await expect.poll(() => host.page.locator('.roster .present').count()).toBe(2);
});

test('bots fill a race, and a late visitor is told that there is no seat', async ({ server, newPlayer }) => {
  const [host, visitor] = [await newPlayer(), await newPlayer()];
  await withSettings(host, {});
  await host.page.goto(server.url);
  await missionButton(host, 'street-race', 'Play now').click();
  await host.playing();
  expect(await host.page.locator('.roster li').count()).toBeGreaterThan(1);
  await host.movesWhen(() => host.page.keyboard.down('KeyW'));
  await host.sees('.speed', /[1-9]\d* km\/h/);

  const ticket = await host.page.evaluate(() => sessionStorage.getItem('runhost.ticket') ?? '');
  await visitor.page.goto(`${server.url}/?party=${new URLSearchParams(ticket).get('party') ?? ''}`);
  await visitor.sees('[role=alert]', 'There is no open seat');
  // Browsers log every answer that is an error.
  expect(visitor.complaints.splice(0)).toEqual([expect.stringContaining('409')]);
});
