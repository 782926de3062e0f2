/** What the HUD and the menu tell and offer. */

import { expect } from 'vitest';
import { test } from './support/browser.js';
import { middleOf, PAD, pressPad } from './support/hands.js';
import type { Player } from './support/player.js';
import { onField } from './support/probe.js';
import { seatsOf, stageGame } from './support/staged-game.js';

const PAD_RIGHT = 15;
/** Room for every panel. */
const ROOMY = { viewport: { width: 1000, height: 600 }, deviceScaleFactor: 0.25 };

const stored = ({ page }: Player) => page.evaluate(() => JSON.stringify(localStorage));
const isShown = ({ page }: Player, selector: string) => page.locator(selector).isVisible();

/** How many of the minimap's pixels have this colour. */
function onMinimap({ page }: Player, color: [number, number, number]): Promise<number> {
  return page.locator('.minimap').evaluate((minimap: HTMLCanvasElement, color) => {
    // Reading the minimap itself again and again would make the browser warn.
    const copy = new OffscreenCanvas(minimap.width, minimap.height).getContext('2d', { willReadFrequently: true });
    copy?.drawImage(minimap, 0, 0);
    const data = copy?.getImageData(0, 0, minimap.width, minimap.height).data ?? [];
    let count = 0;
    for (let at = 0; at < data.length; at += 4) if (color.every((level, part) => data[at + part] === level)) count++;
    return count;
  }, color);
}

test('a race shows its live order, in columns that stay put', async ({ server, newPlayer }) => {
  const ada = await newPlayer(ROOMY);
  const tell = await stageGame(server, ada, { game: 'street-race' });
  const race = (place: number, scores: Record<string, number>) =>
    tell({
      type: 'roster',
      seats: seatsOf({ name: 'Ada', place, scores }, { name: 'Ada', team: 1, place: 3 - place }),
      teams: [{}, {}],
    });
  const rows = () => ada.page.locator('.roster li').allTextContents();
  const columns = () =>
    ada.page.locator('.heading .score').evaluateAll((cells) => cells.map((cell) => cell.getBoundingClientRect().left));
  race(2, {});
  await expect.poll(rows).toEqual(['LapsTime', '1stAda (2)0–', '2ndAda0–']);
  await ada.sees('.placing', '2ndof 2');
  const before = await columns();

  race(1, { laps: 12, seconds: 83.2, place: 1 });
  await expect.poll(rows).toEqual(['LapsTime', '1stAda121:23.20', '2ndAda (2)0–']);
  await ada.sees('.placing', '1stof 2');
  expect(await columns()).toEqual(before);
  const shapes = await ada.page
    .locator('.roster .dot')
    .evaluateAll((signs) => signs.map((sign) => getComputedStyle(sign).clipPath));
  expect(new Set(shapes).size, 'the shapes of two teams').toBe(2);
});

test('a ping names its sender and fades, and what is hidden has no tag or dot', async ({ server, newPlayer }) => {
  const ada = await newPlayer(ROOMY);
  const tell = await stageGame(server, ada, { game: 'hold-out' });
  const hostileDot = () => onMinimap(ada, [0xe8, 0x3c, 0x42]);
  await ada.tellProbe(
    ['place', 'pawn0', [-20, 0, 0], 0],
    ['person', 'player', [-19, 0, -9]],
    ['weapon', 'e0', null],
    ['side', 'e0', 'hostile'],
    ['damage', 'e0', 10],
  );
  await ada.page.locator('.tag').waitFor();
  await expect.poll(hostileDot).toBeGreaterThan(0);
  await ada.tellProbe(['visible', 'all', 'e0', false]);
  await ada.page.locator('.tag').waitFor({ state: 'detached' });
  expect(await hostileDot()).toBe(0);

  tell({ type: 'roster', seats: seatsOf({ name: 'Ada' }, { name: 'Bo' }), teams: [{}] });
  const pingShows = async () => {
    tell({ type: 'ping', seat: 1, position: [-10, 0, -20], entity: null });
    return [await ada.page.locator('.pinged').allTextContents(), (await onMinimap(ada, [0x8f, 0xe3, 0xff])) > 0];
  };
  await expect.poll(pingShows).toEqual([['Bo22 m'], true]);
  await ada.page.locator('.pinged').waitFor({ state: 'detached' });
});

test('captions point to their sound, and a cutscene clears the screen', async ({ server, newPlayer }) => {
  const ada = await newPlayer(ROOMY);
  const tell = await stageGame(server, ada, { game: 'hold-out' });
  await ada.tellProbe(['place', 'pawn0', [-20, 0, 0], 0]);
  await expect.poll(async () => (await ada.you()).position[0]).toBeCloseTo(-20);
  const sound = { kind: 'sound', name: 'alarm', volume: 1, pitch: 1, reach: 100, caption: '<b>Bell</b>' } as const;
  const isCaptioned = () => {
    tell({ type: 'moments', moments: [{ ...sound, at: { position: [0, 0, 0], entity: null } }] });
    return ada.page.locator('.captions p').allTextContents();
  };
  await expect.poll(isCaptioned).toEqual(['<b>Bell</b>▶']);

  const barHeight = () => ada.page.locator('.letterbox').evaluate((bars) => bars.clientTop);
  const tick = await ada.page.evaluate(() => runhost.state?.tick ?? 0);
  const cutscene = { key: 'cutscene', kind: 'cutscene', sinceTick: tick } as const;
  tell({
    type: 'show',
    set: [{ ...cutscene, path: [{ seconds: 600, position: [0, 9, 9], target: [0, 0, 0] }] }],
    removed: [],
  });
  await expect.poll(barHeight).toBe(60);
  expect([await isShown(ada, '.roster'), await isShown(ada, '.crosshair')]).toEqual([false, false]);
  expect(await isShown(ada, '.menu-button')).toBe(true);
  tell({ type: 'show', set: [], removed: ['cutscene'] });
  await expect.poll(barHeight).toBe(0);
  expect([await isShown(ada, '.roster'), await isShown(ada, '.crosshair')]).toEqual([true, true]);
});

test('an overturned car says how to right it', async ({ server, newPlayer }) => {
  const ada = await newPlayer();
  await onField(server, ada);
  await ada.tellProbe(['car', 'car', [0, 1, -8]], ['drive', 'pawn0', 'e0']);
  await ada.sees('.legend', 'brake');
  await ada.sees('.prompt', /^$/);
  await ada.tellProbe(['rotate', 'e0', [0, 0, 1, 0]]);
  await ada.sees('.prompt', /^RRight the car$/);
  await ada.page.keyboard.down('KeyR');
  await ada.sees('.prompt', /^$/);
});

test('settings take effect at once, by keyboard and by gamepad', async ({ server, newPlayer }) => {
  const ada = await newPlayer();
  const { page } = ada;
  await onField(server, ada);
  const ownColor = () =>
    page.locator('.roster .you').evaluate((row: HTMLElement) => row.style.getPropertyValue('--tint'));
  const usual = await ownColor();
  await page.evaluate(() => Object.assign(window, { isFirstLoad: true }));

  for (const key of ['Escape', 'Tab', 'Tab', 'ArrowRight', 'Tab', 'ArrowLeft']) await page.keyboard.press(key);
  await ada.sees('.setting', /^Volume75%/);
  await pressPad(ada, PAD.down);
  await pressPad(ada, PAD_RIGHT);
  await ada.sees('.setting', /Music65%/);
  await pressPad(ada, PAD.down);
  await pressPad(ada, PAD.a);
  expect(await stored(ada)).toMatch(/muted":"true/);

  await page.getByRole('radio', { name: 'Usual' }).focus();
  await pressPad(ada, PAD_RIGHT);
  await expect.poll(ownColor).not.toBe(usual);
  await page.getByRole('radio', { name: 'Low' }).check();
  expect(await stored(ada)).toMatch(/graphics":"low/);
  await ada.frames(3);
  expect(await page.evaluate(() => 'isFirstLoad' in window)).toBe(true);
});

test('the menu offers only votes that could pass, and a double click does not leave', async ({ server, newPlayer }) => {
  const ada = await newPlayer();
  const { page } = ada;
  const tell = await stageGame(server, ada, { game: 'turf-war' });
  const removable = () => page.locator('.players li:has(button:visible) strong').allTextContents();
  const team = (third: Partial<Parameters<typeof seatsOf>[0]>) => {
    const seats = seatsOf({ name: 'Ada' }, { name: 'Bo' }, { name: 'Cy', ...third }, { name: 'Di', team: 1 });
    tell({ type: 'roster', seats, teams: [{}, {}] });
  };
  await page.keyboard.press('Escape');
  team({});
  await expect.poll(removable).toEqual(['Bo', 'Cy']);
  team({ bot: true });
  await expect.poll(removable, { message: 'a bot has no vote' }).toEqual(['Cy']);
  team({ state: 'gone' });
  await expect.poll(removable).toEqual([]);

  const { x, y } = await middleOf(page.getByRole('button', { name: 'Leave' }));
  await page.mouse.dblclick(x, y);
  await ada.sees('.menu .actions', 'Leave for good?Stay');
  // Two slow clicks don't either.
  await page.mouse.click(x, y);
  await ada.sees('.menu .actions', 'ResumeLeave');
  expect(await page.evaluate(() => runhost.status.is)).toBe('connected');
});
