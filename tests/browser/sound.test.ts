import { expect } from 'vitest';
import { test } from './support/browser.js';
import { AUDIBLE, BEEP_HZ, isTone, onFieldWithSounds, tapSpeakers, tone, wavOf } from './support/ears.js';

const SILENT = 0.001;
const ZAPPER = '[weapons]\nzapper = { damage = 10, rate = 4 }';

test("steps, built-in sounds and a mission's files reach the speakers, until they are muted", async ({
  server,
  newPlayer,
}) => {
  const player = await newPlayer();
  const { page } = player;
  const hear = await tapSpeakers(player);
  const peak = async () => (await hear()).peak;
  const hearsTone = (hz: number, share?: number) => expect.poll(async () => isTone(await hear(), hz, share)).toBe(true);
  const files = { 'gong.ogg': tone('3000-hz.ogg'), 'alarm.mp3': tone('2000-hz.mp3'), 'zapper.wav': wavOf(5000) };
  await onFieldWithSounds(server, player, files, ZAPPER);

  await page.keyboard.down('KeyW');
  await expect.poll(peak).toBeGreaterThan(AUDIBLE);
  await page.keyboard.up('KeyW');
  await expect.poll(peak).toBeLessThan(SILENT);

  await player.tellProbe(['loop-sound', 'all', 'key', 'beep']);
  await hearsTone(BEEP_HZ);
  await player.tellProbe(['loop-sound', 'all', 'key', 'alarm']);
  await hearsTone(2000);
  // Whoever comes late hears a loop too, from the first key on.
  await page.reload();
  await player.playing();
  await page.keyboard.press('KeyH');
  await hearsTone(2000);
  await player.tellProbe(['stop-sound', 'all', 'key']);
  await expect
    .poll(async () => {
      await player.tellProbe(['sound', 'all', 'gong', 'pawn0']);
      return isTone(await hear(), 3000);
    })
    .toBe(true);

  await player.tellProbe(['weapon', 'pawn0', 'zapper']);
  await expect.poll(() => page.evaluate(() => runhost.gear.weapons[0]?.name)).toBe('zapper');
  await player.frames(2);
  await page.keyboard.down('KeyF');
  // No two shots have quite the same pitch.
  await hearsTone(5000, 0.1);
  await page.keyboard.up('KeyF');
  await expect.poll(peak).toBeLessThan(SILENT);

  await player.tellProbe(['music', 'all', 'playful']);
  await expect.poll(peak).toBeGreaterThan(AUDIBLE);
  await page.keyboard.press('Escape');
  await page.getByRole('tab', { name: 'Settings' }).click();
  await page.getByLabel('Mute').click();
  await expect.poll(peak).toBeLessThan(SILENT);
  await page.getByLabel('Mute').click();
  await expect.poll(peak).toBeGreaterThan(AUDIBLE);

  await page.evaluate(() => runhost.close());
  await expect.poll(() => peak().catch(() => NaN)).toBeLessThan(SILENT);
});

test('a muted player gets captions, and a file that is lost costs one warning', async ({ server, newPlayer }) => {
  const player = await newPlayer();
  const { page } = player;
  const hear = await tapSpeakers(player);
  await page.addInitScript(() => localStorage.setItem('runhost.muted', 'true'));
  const broken = wavOf(2000);
  await page.route('**/files/*', async (route) => {
    const response = await route.fetch();
    const isSound = (await response.body()).equals(broken);
    await route.fulfill(isSound ? { response, body: 'noise' } : { response });
  });
  await onFieldWithSounds(server, player, { 'beep.wav': broken });
  await player.keepLines();

  await player.tellProbe(['loop-sound', 'all', 'key', 'beep', null, 'A timer ticks']);
  await player.sees('.captions', /A timer ticks/);
  expect((await hear()).peak).toBe(0);

  await page.keyboard.press('Escape');
  await page.getByRole('tab', { name: 'Settings' }).click();
  await page.getByLabel('Mute').click();
  await expect.poll(async () => isTone(await hear(), BEEP_HZ)).toBe(true);
  expect(player.complaints.splice(0)).toEqual([expect.stringContaining('The sound "beep" can\'t be played')]);
});
