import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium, type Browser, type BrowserContext, type BrowserContextOptions } from 'playwright-core';
import { expect, test as base } from 'vitest';
import { Player } from './player.js';
import { Server } from './server.js';

const CHROMIUM =
  process.env.CHROMIUM ??
  (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(folder, name)))
    .find((path) => existsSync(path));

const ABSENT = 'Chromium is not on PATH, and CHROMIUM is not set';
if (!CHROMIUM && process.env.CI) throw new Error(ABSENT);
if (!CHROMIUM) console.warn(`Skipping the browser tests: ${ABSENT}.`);

interface Fixtures {
  server: Server;
  browser: Browser;
  /** When the test ends, the tab's console must be clean. */
  openTab: (context: BrowserContext) => Promise<Player>;
  /** Opens a tab in a browser of its own. */
  newPlayer: (options?: BrowserContextOptions) => Promise<Player>;
  /** Opens another tab of a player's browser, with the same storage. */
  newTab: (beside: Player) => Promise<Player>;
}

/* eslint-disable no-empty-pattern -- Vitest reads a fixture's needs from its first parameter. */
const withFixtures = base.extend<Fixtures>({
  server: [
    async ({}, use) => {
      const server = await Server.start();
      await use(server);
      await server.stop();
    },
    { scope: 'file' },
  ],
  browser: [
    async ({}, use) => {
      // The same software WebGL on every machine.
      const args = ['--use-angle=swiftshader', '--enable-unsafe-swiftshader', '--disable-quic'];
      // A name that a browser doesn't take for loopback, and that is.
      args.push('--host-resolver-rules=MAP *.test 127.0.0.1', '--no-proxy-server');
      const browser = await chromium.launch({ executablePath: CHROMIUM, args });
      await use(browser);
      await browser.close();
    },
    { scope: 'file' },
  ],
  openTab: async ({}, use) => {
    const players: Player[] = [];
    await use(async (context) => {
      const page = await context.newPage();
      page.setDefaultTimeout(60_000);
      const player = new Player(page);
      players.push(player);
      return player;
    });
    const complaints = players.flatMap((player) => player.complaints);
    const contexts = new Set(players.map(({ page }) => page.context()));
    await Promise.all([...contexts].map((context) => context.close()));
    expect(complaints, 'the console').toEqual([]);
  },
  newPlayer: async ({ browser, openTab }, use) => {
    // Without a GPU, pixels are most of a test's time. This keeps the layout and draws a quarter of them.
    const small = { viewport: { width: 580, height: 340 }, deviceScaleFactor: 0.5 };
    await use(async (options) => openTab(await browser.newContext({ ...small, ...options })));
  },
  newTab: async ({ openTab }, use) => {
    await use(({ page }) => openTab(page.context()));
  },
});

export const test = withFixtures.skipIf(!CHROMIUM);
