/** What the game page draws: authors' models, a mission's looks and effects, and what a crowd costs. */

import { expect } from 'vitest';
import type { JsonValue, Vec3 } from '../../host/web/src/client/index.js';
import { RIGGED, type File, type Node } from '../../host/web/test/glb-files.js';
import { test } from './support/browser.js';
import { hues, lastFrame } from './support/picture.js';
import { inStudio } from './support/studio.js';

/** For a whole frame on an empty field, with shadows and effects. */
const MOST_CALLS_FOR_BUILT_IN_PEOPLE = 40;
/** One for the picture and one for the shadows, however many have the model. */
const CALLS_PER_MATERIAL = 2;

const GREY: Vec3 = [0.2, 0.2, 0.2];
const BLUE_CUBE: Node = { name: 'Cube', box: { size: [1, 1, 1], color: [0, 0, 1] } };

/** A grey floor and backdrop, with a green door before that. */
const MAP: File = {
  nodes: [
    { name: 'Ground', box: { size: [80, 1, 80], at: [0, -0.5, 0], color: GREY } },
    { name: 'Backdrop', box: { size: [80, 30, 1], at: [0, 15, -8], color: GREY } },
    { name: 'spawn', at: [0, 0, 20] },
    { name: 'Lamp', at: [0, 3, 0], lamp: true },
    {
      name: 'part-door',
      at: [-6, 0, 0],
      children: [{ name: 'Leaf', at: [0, 1.5, 0], box: { size: [2, 3, 0.2], color: [0, 1, 0] } }],
    },
  ],
};

const FILES: Record<string, File> = {
  map: MAP,
  hero: RIGGED,
  lamp: { nodes: [BLUE_CUBE, { name: 'Lamp', at: [0, 3, 0], lamp: true }] },
  library: { nodes: [BLUE_CUBE], sceneless: true },
};

const KINDS = `
[people.hero]
model = "hero.glb"
[people.unarmed]
weapon = "none"
[people.brawler]
weapon = "bat"
[props.lamp]
model = "lamp.glb"
size = [1, 1, 1]
[props.library]
model = "library.glb"
size = [1, 1, 1]
[weapons.bat]
arc = 2
range = 2
`;

test('models, looks and effects are drawn, also for one who comes back', async ({ server, newPlayer }) => {
  const ada = await newPlayer();
  const huesAt = async (...places: Vec3[]) => (await hues(ada, ...places)).at;
  await inStudio(server, ada, FILES, KINDS);
  await ada.tellProbe(
    ['camera', 'all', 'fixed', [0, 1.8, 9], [0, 1.8, 0]],
    ['person', 'hero', [0, 0, 0]],
    ['prop', 'lamp', [2, 0, 0]],
    ['prop', 'library', [4, 0, 0]],
  );
  await expect.poll(() => ada.page.evaluate(() => runhost.show.camera !== null)).toBe(true);
  await expect
    .poll(() => huesAt([0, 1.65, 0], [0, 1.95, 0], [2, 0.5, 0], [4, 0.5, 0], [-6, 1.5, 0]))
    .toEqual(['r', 'grey', 'b', 'b', 'g']);
  expect((await hues(ada)).anywhere, 'the lamps light nothing').not.toContain('white');

  await ada.tellProbe(
    ['slide', 'door', [3, 0, 0], 0.1],
    ['animate', 'all', 'e0', 'die', 'held'],
    ['tint', 'all', 'e1', '#ffff00'],
    ['scale', 'all', 'e1', 2],
    ['place', 'e2', [0, 0, -12], 0],
    ['outline', 'all', 'e2', '#ff00ff'],
    ['loop-effect', 'all', 'glow', 'glow', [5, 4, 0], '#00ff00'],
  );
  const changed = async () => {
    const { at, anywhere } = await hues(
      ada,
      [-6, 1.5, 0],
      [-3, 1.5, 0],
      [0, 1.2, 0],
      [0, 0.2, 0],
      [2, 1.6, 0],
      [5, 4, 0],
    );
    const [doorway, door, chest, body, tinted, glow] = at;
    return { doorway, door, chest, body, tinted, glow, outlinedBehindWall: anywhere.includes('rb') };
  };
  const expected = {
    doorway: 'grey',
    door: 'g',
    chest: 'grey',
    body: 'r',
    tinted: 'rg',
    glow: 'g',
    outlinedBehindWall: true,
  };
  await expect.poll(changed).toEqual(expected);
  await ada.page.reload();
  await ada.playing();
  await expect.poll(changed).toEqual(expected);
});

test('64 animated people are a few draw calls, built in or rigged', async ({ server, newPlayer }) => {
  const ada = await newPlayer({ viewport: { width: 320, height: 240 } });
  await ada.page.addInitScript(() => localStorage.setItem('runhost.graphics', 'high'));
  await inStudio(server, ada, FILES, KINDS);
  await ada.tellProbe(
    ['camera', 'all', 'fixed', [0, 9, 36], [0, 0, 10]],
    ['loop-effect', 'all', 'smoke', 'smoke', [0, 0, 10]],
  );
  const entities = () => ada.page.evaluate(() => runhost.state?.entities.length);
  const spawn64 = async (first: number, kinds: string[]) => {
    for (let row = first / 8; row < first / 8 + 8; row++) {
      const commands = Array.from({ length: 8 }, (_, column): JsonValue[][] => [
        ['person', kinds[column % kinds.length] ?? '', [2 * column - 7, 0, row]],
        ['animate', 'all', `e${8 * row + column}`, ['run', 'walk', 'dance'][row % 3] ?? '', 'looped'],
      ]);
      await ada.tellProbe(...commands.flat());
      await expect.poll(entities).toBe(1 + 8 * (row + 1));
    }
  };

  await spawn64(0, ['player', 'unarmed', 'brawler']);
  await expect.poll(async () => (await lastFrame(ada)).copies, { message: 'their legs' }).toContain(2 * 65);
  const builtIn = await lastFrame(ada);
  expect(builtIn.shadows).toBe(true);
  expect(builtIn.calls).toBeLessThanOrEqual(MOST_CALLS_FOR_BUILT_IN_PEOPLE);

  await spawn64(64, ['hero']);
  await expect.poll(async () => (await lastFrame(ada)).copies).toContain(64);
  const { calls } = await lastFrame(ada);
  console.info(`64 built-in people are ${builtIn.calls} draw calls, and with 64 rigged ones ${calls}.`);
  expect(calls - builtIn.calls).toBe(CALLS_PER_MATERIAL);
});
