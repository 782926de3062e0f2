import type { Page } from 'playwright-core';
import { expect } from 'vitest';
import type { Client, Entity, JsonValue } from '../../../host/web/src/client/index.js';
import { flat, length, sub } from '../../../host/web/src/client/math.js';

declare global {
  /** The game page's client. */
  const runhost: Client;
}

/** Chromium logs a WebTransport handshake that fails or is given up, as one may be on a loaded machine. */
const FAILED_SESSION = /^Failed to establish a connection to https:\S+\/wt\?|close\(\) is called while connecting/;

/** One tab, and what its client has been told by the server. */
export class Player {
  /** The warnings and errors of its console, and what it threw. */
  readonly complaints: string[] = [];

  constructor(readonly page: Page) {
    page.on('pageerror', (error) => this.complaints.push(error.message));
    page.on('console', (message) => {
      const isComplaint = ['warning', 'error'].includes(message.type()) && !FAILED_SESSION.test(message.text());
      if (isComplaint) this.complaints.push(message.text());
    });
  }

  /** For a test that watches or routes the page's WebSocket. Call before the page loads. */
  async withoutWebTransport(): Promise<void> {
    await this.page.addInitScript(() => Reflect.deleteProperty(globalThis, 'WebTransport'));
  }

  transport(): Promise<Client['transport']> {
    return this.page.evaluate(() => runhost.transport);
  }

  /** Waits until the game shows, and the player has a pawn that it is free to move. */
  async playing(): Promise<void> {
    await this.page.locator('.hud').waitFor();
    const free = () =>
      runhost.phase?.gate === 'live' && runhost.state?.you !== null && runhost.state?.own.held === false;
    await expect.poll(() => this.page.evaluate(free)).toBe(true);
  }

  /** Waits until the page has had `count` more frames. */
  async frames(count: number): Promise<void> {
    await this.page.evaluate(async (count) => {
      for (let frame = 0; frame < count; frame++) await new Promise(requestAnimationFrame);
    }, count);
  }

  /** What the player steers, where the server has it. */
  async you(): Promise<Entity> {
    const you = await this.page.evaluate(() => runhost.state?.entities.find(({ id }) => id === runhost.state?.you));
    if (!you) throw new Error('the player steers nothing');
    return you;
  }

  speed(): Promise<number> {
    return this.page.evaluate(() => Math.hypot(...(runhost.state?.own.velocity ?? [])));
  }

  /** Does `push`, and waits until the server has moved the player by two metres. A fall doesn't count. */
  async movesWhen(push: () => Promise<unknown>): Promise<void> {
    const { position } = await this.you();
    await push();
    await expect.poll(async () => length(flat(sub((await this.you()).position, position)))).toBeGreaterThan(2);
  }

  async walk(): Promise<void> {
    await this.movesWhen(() => this.page.keyboard.down('KeyW'));
    await this.page.keyboard.up('KeyW');
    await expect.poll(() => this.speed()).toBe(0);
  }

  /** From now on notices and captions stay. They go when their animations end, which a slow test could miss. */
  async keepLines(): Promise<void> {
    await this.page.evaluate(() => {
      const animate = Reflect.get<Element, 'animate'>(Element.prototype, 'animate');
      Element.prototype.animate = function (...order) {
        const animation = animate.apply(this, order);
        if (this.matches('.feed > *')) animation.pause();
        return animation;
      };
    });
  }

  async tellProbe(...commands: JsonValue[][]): Promise<void> {
    // A message is dropped while the client is changing its transport.
    await expect.poll(() => this.transport()).not.toBeNull();
    await this.page.evaluate(
      (json) => runhost.action('commands', JSON.parse(json) as JsonValue),
      JSON.stringify(commands),
    );
  }

  async sees(selector: string, text: string | RegExp): Promise<void> {
    await expect.poll(async () => (await this.page.locator(selector).allTextContents()).join('\n')).toMatch(text);
  }
}
