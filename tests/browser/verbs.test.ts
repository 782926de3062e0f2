/** What a mission lets its players do besides walking and firing. */

import { expect } from 'vitest';
import { test } from './support/browser.js';
import { BRAKE, JUMP, middleOf, PHONE, touchScreen } from './support/hands.js';
import type { Player } from './support/player.js';
import { onField } from './support/probe.js';

const UNARMED = `
[people.player]
weapon = "none"

[abilities]
blink = { label = "Blink", key = "Space", touch = "Zap", cooldownS = 600 }
`;

const isCoolingDown = ({ page }: Player) =>
  page.evaluate(() => typeof runhost.gear.abilities[0]?.readyTick === 'number');

test('an ability takes its key from jumping, and shows its cooldown', async ({ server, newPlayer }) => {
  const ada = await newPlayer();
  const { buttonsDuring } = await onField(server, ada, UNARMED);
  await ada.sees('.legend', 'SpaceBlink');
  expect(await ada.page.locator('.legend').textContent()).not.toMatch(/jump|fire|sprint|crouch|reload|weapon/);
  expect(await ada.page.locator('.crosshair').isVisible()).toBe(false);

  expect(await buttonsDuring(() => ada.page.keyboard.press('Space'))).toBe(0);
  await expect.poll(() => isCoolingDown(ada)).toBe(true);
  await ada.sees('.abilities', /^SpaceBlink\d+ s$/);
  await ada.tellProbe(['allow', 'pawn0', 'blink', false]);
  await ada.sees('.abilities', 'unavailable');
});

test('a thumb presses an ability, and holds to use', async ({ server, newPlayer }) => {
  const ada = await newPlayer(PHONE);
  const { page } = ada;
  await onField(server, ada, `${UNARMED}[props.safe]\nmass = 0\n`);
  await expect.poll(() => page.locator('.touch-button').allTextContents()).toEqual(['Jump', 'Zap', 'Use']);
  await page.getByRole('button', { name: 'Zap' }).tap();
  await expect.poll(() => isCoolingDown(ada)).toBe(true);
  await ada.sees('.touch-button.ability', /^Zap\d+ s$/);

  await ada.tellProbe(
    ['place', 'pawn0', [0, 0, 0], 0],
    ['prop', 'safe', [0, 0.5, -2]],
    ['usable', 'e0', 'Crack the safe'],
    ['set-use', 'e0', 'all', 3, 30],
  );
  await ada.sees('.prompt', /^Hold UseCrack the safe$/);
  const bar = page.getByRole('progressbar', { name: 'Crack the safe' });
  const percent = async () => Number(await bar.getAttribute('aria-valuenow'));
  const touch = await touchScreen(ada);
  await touch('touchStart', await middleOf(page.locator('.touch-button.use')));
  await expect.poll(percent).toBeGreaterThan(2);
  await touch('touchEnd');
  await expect.poll(percent).toBe(0);
});

test('keys crouch, change weapons and reload, and a car that jumps brakes by another', async ({
  server,
  newPlayer,
}) => {
  const ada = await newPlayer();
  const { keyboard, mouse } = ada.page;
  const { buttonsDuring } = await onField(
    server,
    ada,
    `[people.player]\ncrouch = 0.5\nweapons = ["bat", "revolver"]\n[cars.hopper]\njumpSpeed = 6\ninvulnerable = true
     [weapons]\nbat = { range = 2, arc = 2 }\nrevolver = { magazine = 6, reloadS = 0.2, ammo = 10 }\n`,
  );
  await keyboard.down('KeyC');
  await expect.poll(async () => (await ada.you()).crouching).toBe(true);
  await keyboard.up('KeyC');

  await ada.tellProbe(['ammo', 'pawn0', 'revolver', 1, 10]);
  await keyboard.press('Digit2');
  await ada.sees('.arms', 'Revolver1 / 10');
  await keyboard.press('KeyR');
  await ada.sees('.arms', 'Revolver6 / 5');
  await mouse.move(290, 170);
  await mouse.wheel(0, 100);
  await ada.sees('.arms', /^Bat/);

  await ada.tellProbe(['place', 'pawn0', [20, 0, 0], 0], ['car', 'hopper', [22, 0, 0]]);
  await ada.sees('.prompt', 'Get in');
  await keyboard.press('KeyE');
  await ada.sees('.legend', /Spacejump.*Cbrake/);
  expect(await buttonsDuring(() => keyboard.press('Space'))).toBe(JUMP);
  expect(await buttonsDuring(() => keyboard.press('KeyC'))).toBe(BRAKE);
  expect(await ada.page.locator('.health:visible').allTextContents()).toEqual(['Health100']);
  await ada.tellProbe(['set', 'e0', 'frozen', 1]);
  await ada.sees('.frozen', 'Frozen');
});

test('a car offers to be righted only when overturned, and to be left only when unlocked', async ({
  server,
  newPlayer,
}) => {
  const ada = await newPlayer(PHONE);
  const buttons = () => ada.page.locator('.touch-button').allTextContents();
  await onField(server, ada, `[people.player]\nweapon = "none"\n[cars.van]\ninvulnerable = true\n`);
  await ada.tellProbe(['car', 'van', [20, 0, 0]], ['drive', 'pawn0', 'e0']);
  await expect.poll(buttons).toEqual(['Brake', 'Exit']);
  await ada.tellProbe(['lock', 'e0', true], ['rotate', 'e0', [0, 0, 1, 0]]);
  await expect.poll(buttons).toEqual(['Brake', 'Flip']);
  await ada.page.locator('.touch-button.jump').tap();
  await expect.poll(buttons).toEqual(['Brake']);
});
