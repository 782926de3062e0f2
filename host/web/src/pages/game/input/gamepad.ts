import type { Command, Device, DeviceHost, Reading } from './device.js';

/** The standard mapping's buttons, by their Xbox names. */
const PAD = { a: 0, b: 1, x: 2, y: 3, rb: 5, lt: 6, rt: 7, view: 8, menu: 9, up: 12, down: 13, left: 14, right: 15 };
const COMMANDS: [number, Command][] = [
  [PAD.menu, 'menu'],
  [PAD.view, 'help'],
  [PAD.left, 'yes'],
  [PAD.right, 'no'],
  [PAD.up, 'previous'],
  [PAD.down, 'next'],
  [PAD.a, 'confirm'],
];
const DEAD_ZONE = 0.16;
const RADIANS_PER_SECOND = [3.2, 2.0] as const;

/**
 * Browsers have no events for a pad's buttons, so it is polled once a frame.
 *
 * A press belongs to whatever had the controls when it began: the world, a dialog or another window. However long it is
 * held, it does nothing anywhere else.
 */
export class GamepadDevice implements Device {
  private pad: Gamepad | null = null;
  /** The buttons that were down at the last poll. Null after a time in which the pad couldn't be seen. */
  private down: boolean[] | null = [];
  /** Those of them whose press belongs to the world. */
  private held: boolean[] = [];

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
    // Some browsers offer pads only to pages on HTTPS.
    const pads = 'getGamepads' in navigator ? navigator.getGamepads() : [];
    this.pad = pads.find((pad) => pad?.mapping === 'standard') ?? null;
    const down = this.pad?.buttons.map(({ pressed }) => pressed) ?? [];
    const before = this.down ?? down;
    const began = (index: number) => down[index] === true && before[index] !== true;
    this.down = down;
    this.held = down.map((isDown, index) => isDown && this.host.playing() && (this.held[index] || began(index)));
    const pushed = this.pad?.axes.some((axis) => Math.abs(axis) > 0.5);
    if (pushed || down.includes(true)) this.host.changed('gamepad');
    for (const [index, command] of COMMANDS) if (began(index)) this.host.command(command);
  }

  read(seconds: number, driving: boolean): Reading {
    const [x, y] = this.stick(0);
    const [lookX, lookY] = this.stick(2);
    const pressed = (index: number) => this.held[index] ?? false;
    const pull = (index: number) => this.pad?.buttons[index]?.value ?? 0;
    // Squaring leaves most of the stick's travel for fine aim.
    const turn = (axis: number, speed: number) => -axis * Math.hypot(lookX, lookY) * speed * seconds;
    return {
      move: [x, driving ? pull(PAD.rt) - pull(PAD.lt) : -y],
      turn: [turn(lookX, RADIANS_PER_SECOND[0]), turn(lookY, RADIANS_PER_SECOND[1])],
      fire: pressed(PAD.rb) || (!driving && pressed(PAD.rt)),
      jump: pressed(driving ? PAD.y : PAD.a),
      use: pressed(PAD.x),
      brake: driving && (pressed(PAD.a) || pressed(PAD.b)),
    };
  }

  release(): void {
    this.pad = null;
    this.held = [];
  }

  private stick(firstAxis: number): [number, number] {
    const [x = 0, y = 0] = this.pad?.axes.slice(firstAxis) ?? [];
    const push = Math.hypot(x, y);
    const share = push < DEAD_ZONE ? 0 : Math.min(1, (push - DEAD_ZONE) / (1 - DEAD_ZONE)) / push;
    return [x * share, y * share];
  }
}
