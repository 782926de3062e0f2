import { copyFile, readFile, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { expect } from 'vitest';
import type { JsonValue } from '../../host/web/src/client/index.js';
import type { Stage } from '../../host/web/src/pages/game/view/stage.js';
import { test } from './support/browser.js';
import type { Player } from './support/player.js';
import { scratchFolder, serveTool } from './support/tool.js';

const MISSIONS = resolve(import.meta.dirname, '../missions');
const ROOMY = { viewport: { width: 900, height: 480 } };

/** Runs `mission dev` on a copy of the probe, and opens its page. */
async function develop(author: Player) {
  const folder = await scratchFolder();
  for (const file of ['mission.toml', 'flat.blockout', 'busy.blockout']) {
    await copyFile(join(MISSIONS, 'probe', file), join(folder, file));
  }
  const { page } = author;
  await page.goto(await serveTool('mission', 'dev', folder, '--component', join(MISSIONS, 'built/probe.wasm')));
  const game = page.frameLocator('iframe').locator('body');
  const source = () => page.locator('iframe').getAttribute('src');
  const live = async () => {
    await game.locator('.hud').waitFor();
    await expect.poll(() => game.evaluate(() => runhost.phase?.gate === 'live' && runhost.state?.you)).toBeTruthy();
  };
  await live();
  return {
    game,
    press: (name: string) => page.getByRole('button', { name, exact: true }).click(),
    edit: async (file: string, from: string | RegExp, to: string) => {
      await writeFile(join(folder, file), (await readFile(join(folder, file), 'utf8')).replace(from, to));
    },
    /** Does `cause`, and waits until the next game is live. */
    restartsOn: async (cause: () => Promise<unknown>) => {
      const before = await source();
      await cause();
      await expect.poll(source).not.toBe(before);
      await live();
    },
    tellProbe: (...commands: JsonValue[][]) =>
      game.evaluate((_, json) => runhost.action('commands', JSON.parse(json) as JsonValue), JSON.stringify(commands)),
  };
}

/** Runs in the game's frame. The least x and z, and the greatest, of the faces that a layer shows. */
function extentOf(_: Element, layer: string): number[] {
  const root = (window as unknown as { runhostStage: Stage }).runhostStage.scene.getObjectByName(layer);
  const faces = root?.children[0] as unknown as { geometry: { attributes: { position: { array: Float32Array } } } };
  const numbers = root?.visible ? [...faces.geometry.attributes.position.array] : [];
  const axes = [0, 2].map((axis) => numbers.filter((_, index) => index % 3 === axis));
  return numbers.length === 0 ? [] : [Math.min, Math.max].flatMap((most) => axes.map((values) => most(...values)));
}

const near = (numbers: number[]) => numbers.map((value): unknown => expect.closeTo(value, 0));

test("`mission dev` plays each good build, and shows its errors and a run's or a level's panic", async ({
  newPlayer,
}) => {
  const author = await newPlayer(ROOMY);
  const { page } = author;
  const { game, edit, restartsOn, tellProbe } = await develop(author);
  const panics = async () => {
    await tellProbe(['panic']);
    await author.sees('.result', /The mission broke down[^]*commands\.rs:\d+[^]*\n\s+in /);
  };
  await author.sees('.log', 'spawned 0');
  await page.getByLabel('Zones').check();
  await page.getByLabel('Colliders').check();
  await game.locator('.zone-names').getByText('home').waitFor();

  await edit('flat.blockout', /$/, '<i>nonsense</i>\n');
  await author.sees('.problem', /flat\.blockout[^]*<i>nonsense<\/i>/);
  await author.sees('.state', 'last good one');

  await restartsOn(() => edit('flat.blockout', '<i>nonsense</i>', 'zone aloft at 0 9 -40 size 2 2 2'));
  await game.locator('.zone-names').getByText('aloft').waitFor();
  await author.sees('.state', 'Up to date');
  await author.sees('.warnings', 'aloft');
  expect(await page.locator('.problem:visible').count()).toBe(0);
  await panics();

  await restartsOn(() => edit('mission.toml', /mode = [^]*?retries = 2/, 'mode = "level"'));
  expect(await page.locator('.result').isVisible()).toBe(false);
  await panics();
  await page.close();
});

test('`mission dev` sets the team, bots, seed and params, and restarts from a checkpoint', async ({ newPlayer }) => {
  const author = await newPlayer(ROOMY);
  const { page } = author;
  const { game, press, edit, restartsOn, tellProbe } = await develop(author);
  const versus = 'mode = "versus"\nteams = [{ name = "red", max = 2 }, { name = "blue", max = 2 }]';
  await edit('mission.toml', /mode = [^]*?max = 4 }]/, versus);
  await page.getByLabel('Your team').selectOption({ label: 'Blue' });
  await page.getByLabel('Bots').fill('9');
  await press('Apply and restart');
  await author.sees('.settings [role=alert]', /bots|seats/);
  expect(author.complaints.splice(0)).toEqual([expect.stringContaining('422')]);

  await page.getByLabel('Bots').fill('2');
  await page.getByLabel('Seed').fill('7');
  await page.getByRole('textbox', { name: 'on', exact: true }).fill('{"round-start.on": [["checkpoint"]]}');
  await page.getByRole('combobox', { name: 'trace' }).selectOption('true');
  await restartsOn(() => press('Apply and restart'));
  expect(await game.evaluate(() => [runhost.welcome?.team, runhost.roster.seats.length])).toEqual([1, 3]);
  await author.sees('.settings', 'In play: 7');
  await author.sees(
    '.log',
    /round-start\.on first[^]*checkpoint -> None|checkpoint -> None[^]*round-start\.post first/,
  );

  expect(await page.getByRole('button', { name: 'From checkpoint' }).isDisabled()).toBe(true);
  await tellProbe(['save', 3]);
  await press('From checkpoint');
  await author.sees('.log', 'checkpoint -> Some("xxx")');
  await press('Restart');
  await author.sees('.log', 'checkpoint -> None');
  await page.close();
});

test('`mission dev` pauses, teleports and steps, and draws what the people know', async ({ newPlayer }) => {
  const author = await newPlayer(ROOMY);
  const { page } = author;
  const { game, press, tellProbe } = await develop(author);
  const shown = () => game.evaluate(() => ({ tick: runhost.view().tick, at: runhost.view().pawn?.position }));
  const holdForward = async () => {
    await expect.poll(() => page.evaluate(() => document.activeElement?.tagName)).toBe('IFRAME');
    await page.keyboard.down('KeyW');
  };
  const extent = (layer: string) => expect.poll(() => game.evaluate(extentOf, layer));
  await tellProbe(
    ['person', 'sentry', [0, 0, 20]],
    ['side', 'e0', 'hostile'],
    ['person', 'giant', [-9, 0, -9]],
    ['go-to', 'e1', [-9, 0, -900]],
  );
  for (const layer of ['Navigation mesh', 'Paths', 'Cones of sight']) await page.getByLabel(layer).check();
  await extent('mesh').toEqual(near([-999.6, -999.6, 999.6, 999.6]));
  await extent('paths').toEqual([...near([-9, -900, -9]), expect.any(Number)]);
  await extent('cones').toEqual([expect.any(Number), ...near([0]), expect.any(Number), ...near([20])]);

  await page.keyboard.press('F8');
  await author.sees('header', 'Paused at');
  await page.getByLabel('Marker').selectOption({ label: 'post' });
  await press('Teleport');
  await expect.poll(async () => (await shown()).at).toEqual(near([5, 0, 5]));
  const paused = await shown();
  await holdForward();
  await author.frames(20);
  expect(await shown()).toEqual(paused);
  await page.keyboard.up('KeyW');
  await press('+1 tick');
  await press('+1 second');
  await expect.poll(async () => (await shown()).tick).toBe(paused.tick + 61);
  await author.sees('header', `tick ${paused.tick + 61}`);
  // The marker is before the sentry's eyes.
  await extent('alerts').toHaveLength(4);

  await press('Resume');
  await holdForward();
  await expect.poll(async () => (await shown()).at).not.toEqual(near([5, 0, 5]));
  await page.close();
});
