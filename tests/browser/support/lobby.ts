import type { Page } from 'playwright-core';
import type { Player } from './player.js';
import type { Server } from './server.js';

const LEAST_TARGET_PX = 44;

export const press = ({ page }: Player, name: string) => page.getByRole('button', { name, exact: true }).click();
export const follow = ({ page }: Player, name: string) => page.getByRole('link', { name }).first().click();

/** Opens the lobby and presses one of a mission's buttons. The page offers no settings, so they are added to its request. */
export async function pick(
  server: Server,
  { page }: Player,
  mission: string,
  name: string,
  params = {},
): Promise<void> {
  await page.route('**/lobby/parties', (route) => {
    const party = route.request().postDataJSON() as object;
    return route.continue({ postData: { ...party, params, timing: { gatherS: 120, countdownS: 0 } } });
  });
  await page.goto(server.url);
  await page.locator(`[data-mission="${mission}"]`).getByRole('button', { name }).click();
}

/** Makes a party, and returns its invite. */
export async function invite(server: Server, leader: Player, mission: string, params = {}): Promise<string> {
  await pick(server, leader, mission, 'Invite friends', params);
  await leader.sees('.party', 'Players: 1 of');
  return leader.page.getByLabel('Invite link').inputValue();
}

export const nameInParty = ({ page }: Player): Promise<string> => page.locator('.members .you strong').innerText();

export function seatOf({ page }: Player) {
  return page.evaluate(() => {
    const { seat, run, scene } = runhost.welcome ?? {};
    const name = runhost.roster.seats.find((entry) => entry.seat === seat)?.name;
    return { seat, name, run, mission: scene?.mission.id };
  });
}

/** Those of the controls on show that are too small for a finger, or that stick out of the screen's sides. */
export function awkwardTargets(
  page: Page,
  selector = 'a, button, label, input:not([type=checkbox])',
): Promise<string[]> {
  return page.locator(selector).evaluateAll((targets, least) => {
    const isAwkward = (target: Element) => {
      const { width, height, left, right } = target.getBoundingClientRect();
      return width > 0 && (Math.min(width, height) < least - 0.5 || left < 0 || right > screen.width);
    };
    return targets.filter(isAwkward).map((target) => target.outerHTML.slice(0, 80));
  }, LEAST_TARGET_PX);
}
