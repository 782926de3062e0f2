/** A player's gamepad and thumbs, and what the page sends for them. */

import type { Locator } from 'playwright-core';
import { expect } from 'vitest';
import type { ClientMessage } from '../../../host/web/src/client/index.js';
import type { Player } from './player.js';

/** The bits of an input frame, and the buttons of a standard gamepad. */
export const [FIRE, JUMP, USE, BRAKE] = [1, 2, 4, 8];
export const PAD = { a: 0, b: 1, x: 2, start: 9, up: 12, down: 13 };
export const PHONE = { viewport: { width: 340, height: 600 }, hasTouch: true, isMobile: true };

/** Call before the page loads. It then plays over a WebSocket, whose frames can be watched. */
export async function watchSent(player: Player) {
  await player.withoutWebTransport();
  const inputs: Buffer[] = [];
  /** Each as `key id`. */
  const choices: string[] = [];
  player.page.on('websocket', (socket) =>
    socket.on('framesent', ({ payload }) => {
      if (typeof payload !== 'string') return void inputs.push(payload);
      const message = JSON.parse(payload) as ClientMessage;
      if (message.type === 'choose') choices.push(`${message.key} ${message.id}`);
    }),
  );

  /** Waits for an input that is sent after a few more frames, and so knows of all that came before. */
  const nextInput = async () => {
    await player.frames(4);
    const count = inputs.length;
    await expect.poll(() => inputs.length).toBeGreaterThan(count);
  };
  /** The bits of every button that was sent as down during `activity`, or just after. */
  const buttonsDuring = async (activity: () => Promise<unknown>) => {
    await nextInput();
    const start = inputs.length;
    await activity();
    await nextInput();
    return inputs.slice(start).reduce((buttons, input) => buttons | input.readUInt8(1), 0);
  };
  return { choices, forward: () => inputs.at(-1)?.readInt8(3), buttonsDuring };
}

/** Holds a gamepad's sticks and buttons so, and lets the page read them several times. */
export async function holdPad(player: Player, axes: number[], ...down: number[]): Promise<void> {
  await player.page.evaluate(
    ({ axes, down }) => {
      const buttons = Array.from({ length: 17 }, (_, index) => ({ pressed: down.includes(index), value: 0 }));
      navigator.getGamepads = () => [{ mapping: 'standard', axes, buttons } as unknown as Gamepad];
    },
    { axes, down },
  );
  await player.frames(5);
}

export async function pressPad(player: Player, button: number): Promise<void> {
  await holdPad(player, [0, 0, 0, 0], button);
  await holdPad(player, [0, 0, 0, 0]);
}

interface Point {
  x: number;
  y: number;
  /** Which finger; its place in the list unless given. */
  id?: number;
}

/** Playwright's own touch screen has one finger, which can only tap. */
export async function touchScreen({ page }: Player) {
  const screen = await page.context().newCDPSession(page);
  return (type: 'touchStart' | 'touchMove' | 'touchEnd', ...points: Point[]) =>
    screen.send('Input.dispatchTouchEvent', { type, touchPoints: points.map((point, id) => ({ id, ...point })) });
}

export async function middleOf(target: Locator): Promise<Point> {
  await target.waitFor();
  const { x = 0, y = 0, width = 0, height = 0 } = (await target.boundingBox()) ?? {};
  return { x: x + width / 2, y: y + height / 2 };
}
