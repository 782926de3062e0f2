/** What the game page makes of the world: prompts, disguises, turns and prediction. */

import { resolve } from 'node:path';
import { expect } from 'vitest';
import { test } from './support/browser.js';
import type { Player } from './support/player.js';
import { quietRun, type Server } from './support/server.js';

/** The counter's card is 1.2 m from the spawn point. The other is 1.2 m from (10, 0, 0), behind the wall. */
const SHOP = `
box at 0 -1 0 size 1000 1 1000
box at 0 0 -1.2 size 2 1.1 0.8
box at 10 0 -0.6 size 6 3 0.2
spawn at 0 0 0 repeat 4 step 0 0 3
`;
const CARD = `
[props.card]
size = [0.1, 0.05, 0.1]
mass = 0
solid = false
`;

async function inShop(server: Server, player: Player): Promise<Player> {
  const run = await server.openRun({ mission: await server.publishProbeOn(SHOP, CARD), seats: [{ account: 'ada' }] });
  await player.page.goto(server.gamePage(run.joinUrl(0)));
  await player.playing();
  return player;
}

/** Waits until the server has the player at `x`, and the page has had time to show that. */
async function arrivesAt(player: Player, x: number): Promise<void> {
  await expect.poll(async () => (await player.you()).position[0]).toBeCloseTo(x, 1);
  const tick = await player.page.evaluate(() => runhost.state?.tick ?? NaN);
  await expect.poll(() => player.page.evaluate(() => runhost.view().tick)).toBeGreaterThan(tick + 6);
  await player.frames(4);
}

/** Counts the states that move a prediction, until there are ten states. */
const corrections = ({ page }: Player) =>
  page.evaluate(async () => {
    let count = 0;
    runhost.on('correction', () => count++);
    for (let state = 0; state < 10; state++) await new Promise((resolve) => runhost.on('state', resolve));
    return count;
  });

test('the prompt is for what the server would let the player use', async ({ server, newPlayer }) => {
  const ada = await inShop(server, await newPlayer());
  await ada.tellProbe(
    ['place', 'pawn0', [0, 0, 0], 0],
    ['prop', 'card', [0, 1.1, -1.2]],
    ['usable', 'e0', 'Take the card'],
    ['prop', 'card', [10, 1.1, -1.2]],
    ['usable', 'e1', 'Take the other'],
    ['car', 'car', [22, 0, 0]],
  );
  await ada.sees('.prompt', /^ETake the card$/);

  await ada.tellProbe(['place', 'pawn0', [10, 0, 0], 0]);
  await arrivesAt(ada, 10);
  expect(await ada.page.locator('.prompt').textContent(), 'through the wall').toBe('');
  await ada.tellProbe(['place', 'pawn0', [10, 0, -2.4], 3.14]);
  await ada.sees('.prompt', /^ETake the other$/);

  await ada.tellProbe(['place', 'pawn0', [20, 0, 0], 0]);
  await ada.sees('.prompt', /^EGet in$/);
  await ada.page.keyboard.press('KeyE');
  await expect.poll(async () => (await ada.you()).kind).toBe('car');
  await ada.sees('.prompt', /^$/);
});

test('a card on a counter that shows E can be used', async ({ server, newPlayer }) => {
  // The probe doesn't report uses. This escort starts at its first stop, so its next step is to use its `switch`.
  const escort = resolve(import.meta.dirname, '../fixtures/0.1.0/escort.wasm');
  const stops = `
marker start-0 at -30 0 30
zone stop-0 at -30 0 30 size 20 4 20
zone stop-1 at 30 0 30 size 4 4 4
part gate at 0 0 40 size 4 3 1
marker switch at 0 1.1 -1.2
marker siege-1 at 45 0 35
marker ambush-0 at 45 0 45
marker ambush-1 at 45 0 40
`;
  const kinds = `${CARD.replace('card', 'switch')}[people.witness]\n[people.enemy]\nweapon = "none"\n[cars.van]\n`;
  const mission = await server.publishOn(SHOP + stops, escort, kinds);
  const ada = await newPlayer();
  await ada.page.goto(server.gamePage((await server.openRun({ mission, seats: [{ account: 'ada' }] })).joinUrl(0)));
  await ada.playing();
  await ada.sees('.prompt', /^EOpen the gate$/);
  expect((await ada.you()).position).toEqual([0, 0, 0]);
  await ada.page.keyboard.press('KeyE');
  await expect.poll(() => ada.page.evaluate(() => runhost.state?.parts[0]?.offset[1])).toBeLessThan(0);
  await ada.sees('.prompt', /^$/);
});

test('one who is disguised has a tag only for its own team', async ({ server, newPlayer }) => {
  const ada = await inShop(server, await newPlayer());
  const tags = () => ada.page.locator('.tag').count();
  await ada.tellProbe(
    ['place', 'pawn0', [-20, 0, 0], 0],
    ['person', 'player', [-19, 0, -6]],
    ['side', 'e0', 'hostile'],
    ['damage', 'e0', 10],
  );
  await expect.poll(tags).toBe(1);
  await ada.tellProbe(['disguise', 'e0', 'card']);
  await expect.poll(tags).toBe(0);
  await ada.tellProbe(['side', 'e0', 'team0']);
  await expect.poll(tags).toBe(1);
});

test('the camera turns with a pawn that is placed or spawned', async ({ server, newPlayer }) => {
  const ada = await inShop(server, await newPlayer());
  /** The page sends its camera's yaw in every frame, and W walks that way. */
  const walksTowards = async (yaw: number) => {
    const from = (await ada.you()).position;
    await ada.walk();
    const { position, rotation } = await ada.you();
    expect(rotation[0]).toBeCloseTo(yaw);
    expect(Math.atan2(from[0] - position[0], from[2] - position[2])).toBeCloseTo(yaw, 1);
  };

  // The server sends no turn for the heading that the pawn has, and the page must not take this for a spawn.
  await ada.tellProbe(['place', 'pawn0', [40, 0, 40], 0]);
  await arrivesAt(ada, 40);
  await walksTowards(0);

  await ada.tellProbe(['place', 'pawn0', [-20, 0, 20], 2]);
  await arrivesAt(ada, -20);
  await walksTowards(2);

  // By itself, the page would face a later pawn towards the middle of the map.
  await ada.tellProbe(['set-spawn', 0, [20, 0, 20], -1], ['damage', 'pawn0', 1000], ['respawn', 0, 0.5]);
  await arrivesAt(ada, 20);
  await walksTowards(-1);
});

test('the page predicts under a path prefix, and plays without its wasm', async ({ server, newPlayer }) => {
  const run = await server.openRun(quietRun('Ada'));
  const ada = await newPlayer();
  let hasWasm = true;
  await ada.page.route(/\/(play|assets\/[\w-]+\.(js|css|svg|wasm))$/, (route) => {
    const url = route.request().url();
    if (url.includes('/rooms/')) return route.continue();
    if (!url.startsWith(`${server.url}/eu/`) || (url.endsWith('.wasm') && !hasWasm)) return route.abort();
    return route.continue({ url: url.replace('/eu/', '/') });
  });
  await ada.page.goto(server.gamePage(run.joinUrl(0)).replace('/play', '/eu/play'));
  await ada.playing();
  await expect.poll(() => corrections(ada)).toBe(10);
  expect(ada.complaints).toEqual([]);

  hasWasm = false;
  await ada.page.reload();
  await ada.playing();
  await ada.walk();
  expect(await corrections(ada)).toBe(0);
  expect(ada.complaints.splice(0).sort()).toEqual([
    expect.stringContaining('ERR_FAILED'),
    expect.stringContaining('movement is not predicted'),
  ]);
});
