/** The boxes of the HUD and of the screens, at five sizes, with the most in them that the bundled games have. */

import { expect } from 'vitest';
import type { MissionInfo, Roster, RunResult, Scorer, SeatResult } from '../../host/web/src/client/index.js';
import { breaches, HUD_PANELS, HUD_TARGETS, type Rules } from './support/boxes.js';
import { test } from './support/browser.js';
import { FULLEST_HUDS, type FullestHud } from './support/fullest-huds.js';
import { PHONE } from './support/hands.js';
import type { Player } from './support/player.js';
import type { Server } from './support/server.js';
import { missionInfo, seatsOf, stageGame, type Tell } from './support/staged-game.js';

/** The one with a keyboard is last, since a key puts the touch controls away. */
const SIZES = [
  { width: 844, height: 390, touch: true },
  { width: 700, height: 390, touch: true },
  { width: 390, height: 844, touch: true },
  { width: 360, height: 560, touch: true },
  { width: 1280, height: 720, touch: false },
];
/** The boxes are the same at any scale, and without a GPU the pixels are most of the time. */
const SCREEN = { ...PHONE, deviceScaleFactor: 0.25 };
/** The crosshair, and over it the marker ahead. A mission's open menu may come nearer, from below. */
const MIDDLE = { left: 0.35, right: 0.65, top: 0.39, bottom: 0.58 };
const MIDDLE_OVER_SHEET = { ...MIDDLE, bottom: 0.52 };
const NAMES = ['Ada', 'Bartholomew the Bold', 'Wilhelmina', 'Ada', 'Brisk Otter', 'Quiet Heron', 'Cy', 'Lucky Marten'];

/** Checks at each size, and expects no breach at any. */
async function atEachSize(player: Player, check: (touch: boolean) => Promise<string[]>): Promise<void> {
  const found: string[] = [];
  for (const { width, height, touch } of SIZES) {
    await player.page.setViewportSize({ width, height });
    if (!touch) await player.page.keyboard.press('KeyW');
    await player.frames(3);
    found.push(...(await check(touch)).map((breach) => `${width}x${height}: ${breach}`));
  }
  expect(found).toEqual([]);
}

function scoresOf(mission: MissionInfo, of: Scorer, value: number): Record<string, number> {
  return Object.fromEntries(mission.scores?.filter((label) => label.of === of).map(({ name }) => [name, value]) ?? []);
}

/** Every seat is taken, and the player is last in a race. */
function fullRoster(mission: MissionInfo, { ranked }: Partial<FullestHud>): Roster {
  const teams = mission.teams.flatMap(({ max }, team) => Array<number>(max).fill(team));
  const seats = teams.map((team, seat) => ({
    name: NAMES[seat % NAMES.length] ?? '',
    team,
    scores: scoresOf(mission, 'seat', 13 * seat),
    place: ranked ? teams.length - seat : undefined,
  }));
  const teamScores = mission.teams.map((_, team) => scoresOf(mission, 'team', 100 - team));
  return { seats: seatsOf(...seats), teams: teamScores };
}

async function fillHud(server: Server, player: Player, hud: FullestHud): Promise<Tell> {
  const { page } = player;
  const tell = await stageGame(server, player, hud);
  await player.keepLines();

  await player.tellProbe(['prop', 'crate', [30, 1, -30]], ['usable', 'e0', hud.prompt ?? 'Use']);
  if (hud.inCar) await player.tellProbe(['car', 'car', [0, 1, -8]], ['drive', 'pawn0', 'e1']);
  const staged = () =>
    page.evaluate(() => runhost.state && { ...runhost.state, entities: [...runhost.state.entities] });
  await expect.poll(async () => (await staged())?.entities.some(({ prompt }) => prompt)).toBe(true);
  if (hud.inCar) await expect.poll(async () => (await player.you()).kind).toBe('car');
  const { tick = 0, entities = [] } = (await staged()) ?? {};
  const usable = entities.find(({ prompt }) => prompt)?.id ?? 0;
  const marker = { key: 'goal', verb: 'reach', label: 'Next gate', entity: null, radius: 2 } as const;
  const sound = { kind: 'sound', name: 'notice', volume: 1, pitch: 1, at: null, reach: 30 } as const;
  tell(
    { type: 'roster', ...fullRoster(await missionInfo(server, hud.game), hud) },
    {
      type: 'hud',
      objectives: hud.objectives.map((text) => ({ key: text, text })),
      markers: [{ ...marker, position: [0, 0, -60] }],
      clock: hud.clock ? { label: hud.clock, endsTick: tick + 36_000 } : null,
    },
    { type: 'widgets', set: hud.widgets ?? [], removed: [] },
    { type: 'gear', weapons: hud.weapons ?? [], selected: 0, reloadedTick: null, abilities: [] },
    { type: 'usable', usable: hud.prompt ? { entity: usable, verb: 'use', holdS: 2 } : null },
    { type: 'moments', moments: ['Gunfire', 'A guard has heard something'].map((caption) => ({ ...sound, caption })) },
    ...['Checkpoint', 'Wilhelmina stays', hud.notice].map((text) => ({ type: 'notice', text }) as const),
    { type: 'vote', target: 1, openedBy: 2, yes: [2], no: [], needed: 2, endsInS: 600, status: 'open' },
  );
  await player.sees('.ballot', 'Remove Bartholomew');
  await player.sees('.captions', 'A guard has heard something');
  await player.sees('.notices', hud.notice);
  return tell;
}

function hudRules(touch: boolean, more: Partial<Rules> = {}): Rules {
  const needed = ['.roster .you', '.objectives li', '.ballot', '.ballot button', '.menu-button'];
  return {
    panels: HUD_PANELS,
    targets: touch ? HUD_TARGETS : undefined,
    clear: MIDDLE,
    ...more,
    needed: [...needed, ...(touch ? ['.touch-button'] : []), ...(more.needed ?? [])],
  };
}

test.for(FULLEST_HUDS)('the fullest HUD of $game fits five screens', async (hud, { server, newPlayer }) => {
  const ada = await newPlayer(SCREEN);
  const tell = await fillHud(server, ada, hud);
  const sheet = hud.widgets?.find(({ kind }) => kind === 'menu' || kind === 'dialogue');
  const always = [...(hud.clock ? ['.clock'] : []), ...(hud.ranked ? ['.placing'] : [])];
  await atEachSize(ada, async (touch) => {
    const found: string[] = [];
    if (sheet) {
      tell({ type: 'widgets', set: [sheet], removed: [] });
      await ada.page.locator('.sheet').waitFor();
      found.push(...(await breaches(ada, hudRules(touch, { clear: MIDDLE_OVER_SHEET, needed: ['.sheet button'] }))));
      tell({ type: 'widgets', set: [], removed: [sheet.key] });
      await ada.page.locator('.sheet').waitFor({ state: 'detached' });
    }
    const needed = [...always, '.health:not([hidden])', ...(hud.prompt ? ['.prompt'] : [])];
    return [...found, ...(await breaches(ada, hudRules(touch, { needed })))];
  });
});

test('the HUD keeps clear of a notch', async ({ server, newPlayer }) => {
  const ada = await newPlayer({ ...SCREEN, viewport: { width: 844, height: 390 } });
  const insets = { left: 47, right: 47, top: 0, bottom: 21 };
  await fillHud(server, ada, { game: 'turf-war', objectives: ['Hold zones'], notice: 'Red takes the docks' });
  const devTools = await ada.page.context().newCDPSession(ada.page);
  await devTools.send('Emulation.setSafeAreaInsetsOverride', { insets });
  await ada.frames(3);
  expect(await breaches(ada, hudRules(true, { insets }))).toEqual([]);
});

const CARD_PANELS = '.card > :is(header, .pages, .scroll), .card > .actions :is(button, a)';
const CARD_TARGETS = '.card :is(button, a, label, input:not([role=switch]))';

test('the menu fits five screens', async ({ server, newPlayer }) => {
  const ada = await newPlayer(SCREEN);
  const tell = await stageGame(server, ada, { game: 'hide-and-seek', party: 'friends' });
  tell({ type: 'roster', ...fullRoster(await missionInfo(server, 'hide-and-seek'), {}) });
  await ada.page.getByRole('button', { name: 'Menu' }).tap();
  await atEachSize(ada, async (touch) => {
    const found: string[] = [];
    for (const name of ['Players', 'Settings', 'Controls']) {
      await ada.page.getByRole('tab', { name }).dispatchEvent('click');
      found.push(...(await breaches(ada, { panels: CARD_PANELS, targets: touch ? CARD_TARGETS : undefined })));
      const isWider = await ada.page.getByRole('tabpanel').evaluate((page) => page.scrollWidth > page.clientWidth);
      if (isWider) found.push(`${name} is too wide`);
    }
    return found;
  });
});

test('no button covers a row of a full result', async ({ server, newPlayer }) => {
  const ada = await newPlayer(SCREEN);
  const mission = await missionInfo(server, 'turf-war');
  const tell = await stageGame(server, ada, { game: mission.id });
  const roster = fullRoster(mission, {});
  const conduct = { joinedS: null, connectedS: 300, idleS: 0, teamDamage: 0, worstTeamDamageShare: 0 };
  const seats = roster.seats.map(({ seat, team, bot, scores }): SeatResult => ({
    ...{ seat, team, bot, scores, account: `account-${seat}`, ...conduct },
    ...{
      leftS: seat === 2 ? 83 : null,
      teamKills: seat === 1 ? 2 : 0,
      votedOut: false,
      outsideYesVotes: 0,
      sabotage: 0,
    },
  }));
  const result: RunResult = {
    ...{ run: 'run', mission: mission.id, version: mission.version, digest: '', params: {}, guest: true },
    ...{ outcome: 'won', reason: null, winner: 0, durationS: 301, attempts: 1, seats },
    scores: { 'team0.points': 100, 'team0.rounds': 2, 'team1.points': 64 },
  };
  tell({ type: 'roster', ...roster }, { type: 'result', result });
  await ada.sees('.result h1', 'Red wins');
  await atEachSize(ada, async (touch) => {
    await ada.page.locator('.result .scroll').evaluate((list) => list.scrollTo(0, list.scrollHeight));
    const needed = ['.of-players tbody tr:last-child td', '.actions a'];
    return breaches(ada, { panels: CARD_PANELS, needed, targets: touch ? CARD_TARGETS : undefined });
  });
});
