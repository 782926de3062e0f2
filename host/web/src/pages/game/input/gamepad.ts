import type { ChoiceKey, Command, Device, DeviceHost, Sticks } from './device.js';
import type { Binding } from './scheme.js';

/** The standard mapping's buttons, by their Xbox names. */
// prettier-ignore
const PAD = {
  a: 0, b: 1, x: 2, y: 3, leftBumper: 4, rightBumper: 5, leftTrigger: 6, rightTrigger: 7,
  view: 8, menu: 9, leftStick: 10, rightStick: 11, up: 12, down: 13, left: 14, right: 15,
};
const COMMANDS = new Map<number, Command>([
  [PAD.menu, 'menu'],
  [PAD.left, 'less'],
  [PAD.right, 'more'],
  [PAD.up, 'previous'],
  [PAD.down, 'next'],
  [PAD.a, 'confirm'],
  [PAD.b, 'back'],
]);
/** Down brings back what was put away. */
const CHOICE_KEYS = new Map<number, ChoiceKey[]>([
  [PAD.up, ['up']],
  [PAD.down, ['down', 'toggle']],
  [PAD.left, ['left']],
  [PAD.right, ['right']],
  [PAD.a, ['confirm']],
  [PAD.b, ['back']],
]);
const DEAD_ZONE = 0.16;
/** A stick that springs back passes through other directions, which must not turn the aim. */
const POINTING_PUSH = 0.3;
const RADIANS_PER_SECOND = [3.2, 2.0] as const;

/**
 * Browsers have no events for a pad's buttons, so it is polled once a frame.
 *
 * A press belongs to whatever had the controls when it began: the world, a choice, a dialog or another window. However
 * long it is held, it does nothing anywhere else.
 */
export class GamepadDevice implements Device {
  private pad: Gamepad | null = null;
  /** The buttons that were down at the last poll. Null after a time in which the pad couldn't be seen. */
  private down: boolean[] | null = [];
  /** Those of them whose press belongs to the world. */
  private held: boolean[] = [];
  private forbidden = false;

  constructor(private readonly host: DeviceHost) {
    // A hidden tab has no frames, in which to notice that it has no focus.
    document.addEventListener('visibilitychange', () => (this.down = null));
  }

  poll(): void {
    if (!document.hasFocus()) {
      this.release();
      this.down = null;
      return;
    }
    this.pad = this.pads().find((pad) => pad?.mapping === 'standard') ?? null;
    const down = this.pad?.buttons.map(({ pressed }) => pressed) ?? [];
    const before = this.down ?? down;
    const playing = this.host.playing();
    const began = [...down.keys()].filter((index) => down[index] && !before[index]);
    const isChoice = (index: number) => playing && CHOICE_KEYS.get(index)?.some((key) => this.host.offer(key));
    const pushed = this.pad?.axes.some((axis) => Math.abs(axis) > 0.5);
    if (pushed || down.includes(true)) this.host.changed('gamepad');
    const presses = began.filter((index) => !isChoice(index));
    this.down = down;
    this.held = down.map((isDown, index) => isDown && playing && (this.held[index] || presses.includes(index)));
    for (const [index, command] of COMMANDS) if (presses.includes(index)) this.host.command(command);
  }

  read(seconds: number): Sticks {
    const [x, y] = this.stick(0);
    const [lookX, lookY] = this.stick(2);
    const pull = (index: number) => this.pad?.buttons[index]?.value ?? 0;
    // Squaring leaves most of the stick's travel for fine aim.
    const turn = (axis: number, speed: number) => -axis * Math.hypot(lookX, lookY) * speed * seconds;
    return {
      move: [x, this.host.scheme().pedals ? pull(PAD.rightTrigger) - pull(PAD.leftTrigger) : -y],
      turn: [turn(lookX, RADIANS_PER_SECOND[0]), turn(lookY, RADIANS_PER_SECOND[1])],
      pointing: { direction: Math.hypot(lookX, lookY) > POINTING_PUSH ? [lookX, -lookY] : null },
    };
  }

  holds({ pad }: Binding): boolean {
    return pad.some((button) => this.held[PAD[button]]);
  }

  release(): void {
    this.pad = null;
    this.held = [];
  }

  /** A permissions policy makes asking throw, and some browsers have no such function without HTTPS. */
  private pads(): (Gamepad | null)[] {
    try {
      return this.forbidden ? [] : navigator.getGamepads();
    } catch {
      this.forbidden = true;
      return [];
    }
  }

  private stick(firstAxis: number): [number, number] {
    const [x = 0, y = 0] = this.pad?.axes.slice(firstAxis) ?? [];
    const push = Math.hypot(x, y);
    const share = push < DEAD_ZONE ? 0 : Math.min(1, (push - DEAD_ZONE) / (1 - DEAD_ZONE)) / push;
    return [x * share, y * share];
  }
}
