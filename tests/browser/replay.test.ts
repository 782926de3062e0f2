import { writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { expect } from 'vitest';
import { test } from './support/browser.js';
import { awkwardTargets } from './support/lobby.js';
import { runTool, scratchFolder, serveTool } from './support/tool.js';

const PROBE = resolve(import.meta.dirname, '../missions/built/probe.wasm');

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

/** More lines than the panel shows at once, and then one to look for. */
const CHATTY = `
mission = "probe"
timing = { countdownS = 0 }
seats = [{ account = "a" }]
steps = [
  { at = 0, do = "connect", seat = 0 },
  { at = 2, do = "action", seat = 0, name = "commands", value = [["log", 3, 20]] },
  { at = 5, do = "action", seat = 0, name = "commands", value = [["marker", "<i>lost</i>"]] },
  { at = 8, do = "action", seat = 0, name = "commands", value = [["end", "complete"]] },
]
`;

async function watchRecordingOf(scenario: string, ...options: string[]): Promise<string> {
  const folder = await scratchFolder();
  const [file, journal] = [join(folder, 'scenario.toml'), join(folder, 'run.journal')];
  await writeFile(file, scenario);
  await runTool('sim', file, '--record', journal, ...options);
  return serveTool('replay', 'watch', journal, ...options);
}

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

test("a replay's log follows the playhead, and leads to the moment of a line", async ({ newPlayer }) => {
  const author = await newPlayer();
  const { page } = author;
  const [log, current] = [page.getByRole('list', { name: 'Mission log' }), '.log [aria-current]'];
  const isScrolledTo = (row: HTMLElement) => {
    const { scrollTop = NaN, clientHeight = NaN } = row.parentElement ?? {};
    return row.offsetTop + row.offsetHeight > scrollTop && row.offsetTop < scrollTop + clientHeight;
  };
  await page.goto(await watchRecordingOf(CHATTY, '--artifact', PROBE));
  await author.sees('.log li', /spawned 0\n(0:02.\d\dxxx\n){20}0:05.*<i>lost<\/i>/);

  await page.getByRole('slider').fill('6');
  await author.sees(current, '<i>lost</i>');
  expect(await page.locator(current).evaluate(isScrolledTo)).toBe(true);
  await log.getByText('spawned 0').click();
  await author.sees('.position', '0:00 /');
  await author.sees('.log .past', /^\S+spawned 0$/);
  await page.keyboard.press('ArrowDown');
  await author.sees('.position', '0:02 /');
  await author.sees(current, 'xxx');
});
