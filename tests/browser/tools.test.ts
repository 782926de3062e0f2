import { copyFile, readFile, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { expect } from 'vitest';
import { test } from './support/browser.js';
import { awkwardTargets } from './support/lobby.js';
import { runTool, scratchFolder, serveTool } from './support/tool.js';

const MISSIONS = resolve(import.meta.dirname, '../missions');

const TEAM_KILL = `
mission = "hold-out"
params = { seconds = 30, enemies = 0 }
timing = { countdownS = 0 }
seats = [{ account = "a", name = "Ada" }, { account = "b", name = "<b>Bo</b>" }, { account = "c", name = "Cy" }]
steps = [
  { at = 0, do = "connect", seat = 0 },
  { at = 0, do = "connect", seat = 1 },
  { at = 0, do = "connect", seat = 2 },
  { at = 10, do = "hit", seat = 1, target = 2, damage = 500 },
  { at = 20, do = "vote", seat = 0, target = 1, yes = true },
]
`;

/** Team 0 wins by forfeit, and its player has a namesake. */
const NAMESAKES = `
mission = "turf-war"
timing = { countdownS = 0 }
seats = [
  { account = "Ada", name = "Ada", team = 0 },
  { account = "b", name = "Ada", team = 1 },
  { account = "c", name = "Cy", team = 0 },
]
steps = [
  { at = 0, do = "connect", seat = 0 },
  { at = 0, do = "connect", seat = 1 },
  { at = 0, do = "connect", seat = 2 },
  { at = 6, do = "leave", seat = 2 },
  { at = 10, do = "leave", seat = 1 },
]
`;

async function watchRecordingOf(scenario: string): Promise<string> {
  const folder = await scratchFolder();
  const [file, journal] = [join(folder, 'scenario.toml'), join(folder, 'run.journal')];
  await writeFile(file, scenario);
  await runTool('sim', file, '--record', journal);
  return serveTool('replay', 'watch', journal);
}

test('`mission dev` shows the log, zones, build errors and a panic, and plays each good build', async ({
  newPlayer,
}) => {
  const folder = await scratchFolder();
  for (const file of ['mission.toml', 'flat.blockout', 'busy.blockout']) {
    await copyFile(join(MISSIONS, 'probe', file), join(folder, file));
  }
  const map = join(folder, 'flat.blockout');
  const original = await readFile(map, 'utf8');
  const url = await serveTool('mission', 'dev', folder, '--component', join(MISSIONS, 'built/probe.wasm'));
  const author = await newPlayer();
  const { page } = author;
  const game = page.frameLocator('iframe');
  await page.goto(url);
  await author.sees('.log', 'spawned 0');
  await page.getByLabel('Zones').check();
  await page.getByLabel('Colliders').check();
  await game.locator('.zone-names').getByText('home').waitFor();

  await writeFile(map, `${original}<i>nonsense</i>\n`);
  await author.sees('.problem', /flat\.blockout[^]*<i>nonsense<\/i>/);
  await author.sees('.state', 'last good one');

  await writeFile(map, original.replace('zone home', 'zone away'));
  await game.locator('.zone-names').getByText('away').waitFor();
  await author.sees('.state', 'Up to date');
  expect(await page.locator('.problem').isVisible()).toBe(false);

  await expect.poll(() => game.locator('body').evaluate(() => runhost.phase?.gate)).toBe('live');
  await game.locator('body').evaluate(() => runhost.action('commands', [['panic']]));
  await author.sees('.result pre', /commands\.rs:\d+[^]*\n\s+in /);

  await page.getByRole('button', { name: 'Restart' }).click();
  await page.locator('.result').waitFor({ state: 'hidden' });

  await page.close();
  expect(author.complaints).toEqual([]);
});

test('`replay watch` leads from a mark to a team kill, and plays, seeks and follows', async ({ newPlayer }) => {
  const moderator = await newPlayer();
  const { page } = moderator;
  const game = page.frameLocator('iframe');
  const victimsHealth = () =>
    game.locator('body').evaluate(() => runhost.state?.entities.find(({ seat }) => seat === 2)?.health);
  await page.goto(await watchRecordingOf(TEAM_KILL));
  await moderator.sees('.result', 'Mission complete');
  await moderator.sees('.marks', /0:10<b>Bo<\/b> killed its teammate, Cy[^]*0:20Vote on <b>Bo<\/b>/);

  // From the far side of the kill, since the victim is also well where the replay starts.
  await page.getByRole('slider').fill('11');
  await expect.poll(victimsHealth).toBe(0);
  await page.getByTitle('killed its teammate').click();
  await moderator.sees('.position', '0:07 /');
  await game.getByText('Following <b>Bo</b>').waitFor();
  await expect.poll(victimsHealth).toBe(100);
  expect(await game.locator('.legend, .ballot, .grab-hint, button').count()).toBe(0);

  await page.keyboard.press('ArrowRight');
  await expect.poll(victimsHealth).toBe(0);
  await page.getByLabel('Follow').selectOption('Ada · a');
  await game.getByText('Following Ada').waitFor();
  await page.getByRole('slider').fill('2');
  await expect.poll(victimsHealth).toBe(100);

  // Slowly at first, so that it is still playing however late the test looks.
  await page.getByLabel('Speed').selectOption('0.1×');
  await page.getByRole('button', { name: 'Play', exact: true }).click();
  await moderator.sees('.play', 'Pause');
  await page.getByLabel('Speed').selectOption('16×');
  await moderator.sees('.position', /^(\S+) \/ \1$/);
  await moderator.sees('.play', 'Play');
  expect(await page.locator('.problem').isVisible()).toBe(false);
});

test('a replay names teams as the game does, tells namesakes apart, and says whom it shows', async ({ newPlayer }) => {
  const viewer = await newPlayer({ viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true });
  const { page } = viewer;
  await page.goto(await watchRecordingOf(NAMESAKES));
  await viewer.sees('.result > strong', 'Red wins');
  expect(await page.locator('aside').textContent()).not.toMatch(/team ?\d/i);
  expect(await page.getByLabel('Follow').locator('option').allTextContents()).toEqual(['Ada', 'Ada (2) · b', 'Cy · c']);

  await page.getByLabel('Follow').selectOption('Cy · c');
  await page.getByRole('slider').fill('8');
  await viewer.sees('.detour', 'Cy is not in play just now. Showing Ada.');
  await page.getByRole('slider').fill('4');
  await viewer.sees('.detour', /^$/);
  expect(await awkwardTargets(page, 'footer :is(button:not(.pin), select, input)')).toEqual([]);
});
