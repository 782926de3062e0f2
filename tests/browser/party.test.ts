import { expect } from 'vitest';
import { test } from './support/browser.js';
import { follow, invite, nameInParty, press, seatOf } from './support/lobby.js';
import type { Player } from './support/player.js';

const QUIET = { seconds: 600, enemies: 0 };
const FIELD = 'box at 0 -1 0 size 60 1 60\nspawn at 0 0 0 repeat 4 step 3 0 0\n';

const candidate = ({ page }: Player, mission: string) => page.locator(`.candidate[data-mission="${mission}"]`);

test('a party plays two games with the same names and link, and votes for the second', async ({
  server,
  newPlayer,
}) => {
  const [leader, friend] = [await newPlayer(), await newPlayer()];
  const [first, second] = [await server.publishProbeOn(FIELD), await server.publishProbeOn(FIELD)];
  const link = await invite(server, leader, first);
  expect([...new URL(link).searchParams.keys()]).toEqual(['party']);
  await friend.page.goto(link);
  const names = [await nameInParty(leader), await nameInParty(friend)];
  await friend.sees('.party', `Waiting for ${names[0]} to start`);
  await leader.sees('.party', 'Players: 2 of 4');
  await leader.page.getByLabel('Bots fill empty seats').uncheck();
  await press(leader, 'Start');

  for (const player of [leader, friend]) {
    await player.playing();
    expect(player.page.url(), 'the address bar holds no token').toBe(`${server.url}/play`);
  }
  const { run } = await seatOf(leader);
  await leader.tellProbe(['end', 'complete']);
  for (const player of [leader, friend]) {
    await player.sees('.result h1', 'Mission complete');
    expect(await player.page.locator('.of-players tbody tr').count()).toBe(2);
  }
  await expect.poll(() => server.resultOf(run ?? '')).toMatchObject({ outcome: 'complete', guest: true });
  await friend.page.reload();
  await friend.sees('.result h1', 'Mission complete');

  await press(leader, 'Play again');
  await leader.sees('.members', new RegExp(`${names[0]}.*leader.*${names[1]}`));
  expect(await leader.page.getByLabel('Invite link').inputValue()).toBe(link);
  await candidate(leader, second).click();
  await leader.sees('.party h1', second);
  await press(leader, 'Start');

  // The friend has stayed on the result screen.
  for (const [index, player] of [leader, friend].entries()) {
    await player.playing();
    expect(await seatOf(player)).toMatchObject({ name: names[index], mission: second });
  }
});

test('a closed tab frees its place and the lead, and comes back under its name', async ({
  server,
  newPlayer,
  newTab,
}) => {
  const [leader, friend] = [await newPlayer(), await newPlayer()];
  const link = await invite(server, leader, 'hold-out');
  const name = await nameInParty(leader);
  await friend.page.goto(link);
  await friend.sees('.party', 'Players: 2 of 4');
  await candidate(leader, 'turf-war').click();
  await friend.sees('.party h1', 'Turf War');
  await friend.sees('.candidate[data-mission="turf-war"]', name);

  await leader.page.close();
  await friend.sees('.party', /You lead[^]*Players: 1 of/);
  const bots = friend.page.getByLabel('Bots fill empty seats');
  expect([await bots.isChecked(), await bots.isDisabled()], 'nobody plays versus alone').toEqual([true, true]);

  const reopened = await newTab(leader);
  await reopened.page.goto(link);
  expect(await nameInParty(reopened)).toBe(name);
  await friend.sees('.party', /You lead[^]*Players: 2 of/);

  await press(friend, 'Leave party');
  await reopened.sees('.party', /You lead[^]*Players: 1 of/);
  await follow(reopened, 'All missions');
  await follow(reopened, 'Back to your party');
  expect(await nameInParty(reopened)).toBe(name);
});

test('seven tabs of one browser are seven players, and leave it connections', async ({ server, newPlayer, newTab }) => {
  const leader = await newPlayer();
  const link = await invite(server, leader, 'turf-war');
  const waiting = new Set<object>();
  const context = leader.page.context();
  context.on('request', (request) => /after=[1-9]/.test(request.url()) && waiting.add(request));
  context.on('requestfinished', (request) => waiting.delete(request));
  const tabs = [leader];
  while (tabs.length < 7) {
    const tab = await newTab(leader);
    await tab.page.goto(link);
    await tab.sees('.party', `Players: ${tabs.push(tab)} of 8`);
  }
  for (const tab of tabs) await tab.sees('.party', 'Players: 7 of 8');
  await expect.poll(() => waiting.size).toBe(3);

  await leader.sees('.candidate[data-mission="hold-out"]', 'Only for 4, and you are 7');
  expect(await candidate(leader, 'hold-out').isDisabled()).toBe(true);
});

test('a friend takes a bot’s place, returns to it after closing the tab, leaves, and joins again', async ({
  server,
  newPlayer,
  newTab,
}) => {
  const [leader, friend] = [await newPlayer(), await newPlayer()];
  const link = await invite(server, leader, 'hold-out', QUIET);
  await press(leader, 'Start');
  await leader.playing();
  const bots = () =>
    leader.page.evaluate(() => runhost.roster.seats.filter(({ bot, state }) => bot && state !== 'gone').length);
  expect(await bots()).toBe(3);

  await friend.page.goto(link);
  await friend.playing();
  await expect.poll(bots).toBe(2);
  const [seat, pawn] = [await seatOf(friend), await friend.you()];

  await friend.page.close();
  const back = await newTab(friend);
  await back.page.goto(server.url);
  await back.sees('.activity', '1 playing');
  await follow(back, 'Return to your game');
  await back.playing();
  expect(await seatOf(back)).toEqual(seat);
  expect((await back.you()).id).toBe(pawn.id);

  await back.page.keyboard.press('Escape');
  await press(back, 'Leave');
  await press(back, 'Leave for good?');
  await back.sees('.party', 'The game goes on without you');
  await press(back, 'Join again');
  await back.playing();
  const again = await seatOf(back);
  expect([again.name, again.run]).toEqual([seat.name, seat.run]);
  expect(again.seat).not.toBe(seat.seat);
});
