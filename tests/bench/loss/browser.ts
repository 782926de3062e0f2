import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { chromium, type Browser as Chromium, type Page } from 'playwright-core';
import { PLAYER } from './link.js';
import type { Player } from './page.js';

/** Chromium and the site that it loads, both on the player's side of the link. */
export class Browser {
  private constructor(
    private readonly chromium: Chromium,
    private readonly siteUrl: string,
  ) {}

  static async launch(): Promise<Browser> {
    const command = [process.execPath, '--import', 'tsx', join(import.meta.dirname, 'site.ts')];
    const site = spawn('ip', ['netns', 'exec', PLAYER.netns, ...command], { stdio: ['ignore', 'pipe', 'inherit'] });
    const signal = AbortSignal.timeout(60_000);
    const [siteUrl] = (await once(createInterface(site.stdout), 'line', { signal })) as [string];
    const args = ['--disable-gpu', '--no-proxy-server'];
    return new Browser(await chromium.launch({ executablePath: join(import.meta.dirname, 'chromium'), args }), siteUrl);
  }

  get version(): string {
    return this.chromium.version();
  }

  /** It shares no thread and no connection with another. */
  async newTab(): Promise<Tab> {
    const page = await this.chromium.newPage();
    page.on('pageerror', (error) => console.error(`The page threw: ${error.message}`));
    page.on('console', (message) => console.error(`The page says: ${message.text().replace(/\?token=[\w.-]+/, '')}`));
    await page.goto(this.siteUrl);
    return new Tab(page);
  }
}

export class Tab {
  constructor(private readonly page: Page) {}

  /** Calls a method of the page's player. */
  call<Name extends keyof Player>(name: Name, ...args: Parameters<Player[Name]>) {
    const script = `player.${name}(...${JSON.stringify(args)})`;
    return this.page.evaluate<Awaited<ReturnType<Player[Name]>>>(script);
  }

  close(): Promise<void> {
    return this.page.close();
  }
}
