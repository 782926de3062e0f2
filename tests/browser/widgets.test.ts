/** A mission's widgets, and choosing from them. The probe labels an item with its id in capitals. */

import { expect } from 'vitest';
import { breaches, HUD_PANELS, HUD_TARGETS } from './support/boxes.js';
import { test } from './support/browser.js';
import { FIRE, JUMP, middleOf, PAD, PHONE, pressPad, touchScreen } from './support/hands.js';
import type { Player } from './support/player.js';
import { onField } from './support/probe.js';

const item = ({ page }: Player, name: string) => page.getByRole('button', { name, exact: true });
const isLocked = ({ page }: Player) => page.evaluate(() => document.pointerLockElement !== null);
const isOpen = ({ page }: Player, name: string) => page.getByRole('dialog', { name }).isVisible();

test('a menu borrows the mouse, keeps its focus and stays put away', async ({ server, newPlayer }) => {
  const ada = await newPlayer();
  const { page } = ada;
  const { choices, buttonsDuring } = await onField(server, ada);
  await page.mouse.click(100, 200);
  await expect.poll(() => isLocked(ada)).toBe(true);

  await ada.tellProbe(['menu', 'all', 'shop', '<b>Shop</b>', ['hat', '-gun', 'map']]);
  await expect.poll(() => isLocked(ada)).toBe(false);
  expect(await isOpen(ada, '<b>Shop</b>')).toBe(true);
  expect(await page.locator('b, .overlay:visible').count(), 'markup, or the page’s own menu').toBe(0);
  await item(ada, '-GUN').click({ force: true });
  expect(await buttonsDuring(() => item(ada, 'MAP').click())).toBe(0);
  expect(choices).toEqual(['shop map']);

  await ada.tellProbe(['menu', 'all', 'shop', 'Sale', ['map', 'rope', 'hat']]);
  await ada.sees('.sheet h2', 'Sale');
  await ada.sees('.sheet :focus', 'MAP');
  expect(await buttonsDuring(() => page.keyboard.press('Space')), 'Space jumps and chooses nothing').toBe(JUMP);
  for (const key of ['ArrowDown', 'Enter', 'Digit3', 'Tab']) await page.keyboard.press(key);
  await expect.poll(() => choices).toEqual(['shop map', 'shop rope', 'shop hat']);
  await expect.poll(() => isLocked(ada)).toBe(true);
  expect(await buttonsDuring(() => page.mouse.down().then(() => page.mouse.up()))).toBe(FIRE);

  await ada.tellProbe(['menu', 'all', 'shop', 'Last orders', ['map']]);
  await ada.sees('.tab:visible', 'Last orders');
  expect(await isOpen(ada, 'Last orders')).toBe(false);
  await page.keyboard.press('Tab');
  await ada.sees('.sheet :focus', 'MAP');
  await ada.tellProbe(['clear-widget', 'all', 'shop']);
  await expect.poll(() => page.locator('.sheet, .tab').count()).toBe(0);
});

test('a gamepad answers a dialogue and picks a slot, and neither is a jump', async ({ server, newPlayer }) => {
  const ada = await newPlayer();
  const { choices, buttonsDuring } = await onField(server, ada);
  const press = (button: number) => buttonsDuring(() => pressPad(ada, button));
  await ada.tellProbe(
    ['dialogue', 'all', 'guard', 'Who goes there?', ['friend', 'foe']],
    ['slots', 'all', 'bag', ['key']],
  );
  await ada.sees('.speech', 'Who goes there?');
  expect(await press(PAD.a), 'before an answer is picked').toBe(JUMP);

  await pressPad(ada, PAD.b);
  expect(await isOpen(ada, 'Probe')).toBe(false);
  await pressPad(ada, PAD.down);
  await pressPad(ada, PAD.down);
  expect(await press(PAD.a)).toBe(0);
  // The server takes a dialogue away from whoever has answered it.
  await expect.poll(() => ada.page.locator('.sheet').count()).toBe(0);
  await pressPad(ada, PAD.down);
  expect(await press(PAD.a)).toBe(0);
  expect(choices).toEqual(['guard foe', 'bag key']);
});

test('a thumb chooses while the other walks, and no panel covers another', async ({ server, newPlayer }) => {
  const ada = await newPlayer(PHONE);
  const { page } = ada;
  const { choices, forward, buttonsDuring } = await onField(server, ada);
  await ada.tellProbe(
    ['bar', 'all', 'Noise', 0.25],
    ['counter', 'all', 'Loot', 2, 5],
    ['table', 'all', 'Scores', [['<i>Ada</i>', '3']]],
    ['slots', 'all', 'bag', ['key', 'gold'], 'gold'],
    ['menu', 'all', 'shop', 'Shop', ['hat', 'map', 'rope', 'lamp', 'boots']],
  );
  expect(await page.getByRole('meter', { name: 'Noise' }).getAttribute('aria-valuenow')).toBe('25');
  expect(await page.getByRole('group', { name: 'Loot' }).textContent()).toBe('Loot2 / 5');
  await page.getByRole('table', { name: 'Scores' }).getByRole('cell', { name: '<i>Ada</i>' }).waitFor();

  await item(ada, 'Put away').tap();
  expect(await page.getByRole('button', { pressed: true }).textContent()).toBe('GOLD');
  await item(ada, 'Shop').tap();
  expect(await buttonsDuring(() => item(ada, 'HAT').tap())).toBe(0);
  const touch = await touchScreen(ada);
  const thumb = { x: 60, y: 520 };
  await touch('touchStart', { x: 60, y: 570 });
  await touch('touchMove', thumb);
  const other = { ...(await middleOf(item(ada, 'MAP'))), id: 1 };
  await touch('touchStart', thumb, other);
  await touch('touchEnd', other);
  await expect.poll(() => choices).toEqual(['shop hat', 'shop map']);
  await expect.poll(forward).toBeGreaterThan(100);
  await touch('touchEnd');

  const rules = { panels: HUD_PANELS, targets: HUD_TARGETS, needed: ['.sheet', '.touch-button'] };
  expect(await breaches(ada, rules), 'upright').toEqual([]);
  await page.setViewportSize({ width: 660, height: 340 });
  await ada.frames(3);
  expect(await breaches(ada, rules), 'on its side').toEqual([]);
});
