import type { Command, Device, DeviceHost, Reading } from './device.js';

/** By physical key, so that they lie under the same fingers on every layout. */
const KEYS = {
  forward: ['KeyW', 'ArrowUp'],
  back: ['KeyS', 'ArrowDown'],
  left: ['KeyA', 'ArrowLeft'],
  right: ['KeyD', 'ArrowRight'],
  jump: ['Space'],
  use: ['KeyE'],
  rightCar: ['KeyR'],
  fire: ['Mouse0', 'KeyF'],
};
const GAME_KEYS = new Set(Object.values(KEYS).flat());
const MOVE_KEYS = new Set([KEYS.forward, KEYS.back, KEYS.left, KEYS.right].flat());
/** With these, a browser presses the button that has the focus. */
const PRESSING_KEYS = new Set(['Space', 'Enter', 'NumpadEnter']);
const COMMANDS: Partial<Record<string, Command>> = { Escape: 'menu', KeyH: 'help', KeyY: 'yes', KeyN: 'no' };
const RADIANS_PER_PIXEL = 0.0024;
/** Browsers differ in whether the Escape that frees the pointer also arrives as a key. */
const SAME_ESCAPE_MS = 200;

export class KeyboardMouse implements Device {
  private readonly down = new Set<string>();
  private turn: Reading['turn'] = [0, 0];
  private unlockedAt = -Infinity;
  private lockRefused = false;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly host: DeviceHost,
  ) {
    addEventListener('keydown', (event) => this.keyDown(event));
    addEventListener('keyup', ({ code }) => this.set(code, false));
    canvas.addEventListener('mousedown', (event) => {
      // The click that captures the mouse is no shot.
      if (this.locked || this.lockRefused) this.set(`Mouse${event.button}`, true);
      if (!this.locked) this.capture();
    });
    addEventListener('mouseup', (event) => this.set(`Mouse${event.button}`, false));
    canvas.addEventListener('mousemove', ({ movementX, movementY, buttons }) => {
      // Where the pointer can't be captured, dragging looks round.
      if (!this.locked && buttons === 0) return;
      this.turn = [this.turn[0] - movementX * RADIANS_PER_PIXEL, this.turn[1] - movementY * RADIANS_PER_PIXEL];
    });
    canvas.addEventListener('contextmenu', (event) => event.preventDefault());
    document.addEventListener('pointerlockerror', () => (this.lockRefused = true));
    document.addEventListener('pointerlockchange', () => {
      this.lockRefused = false;
      if (this.locked || !host.playing()) return;
      this.unlockedAt = performance.now();
      host.command('menu');
    });
  }

  get locked(): boolean {
    return document.pointerLockElement === this.canvas;
  }

  capture(): void {
    // A refusal also comes as `pointerlockerror`. Older browsers return no promise.
    Promise.resolve(this.canvas.requestPointerLock()).catch(() => undefined);
  }

  read(_seconds: number, driving: boolean): Reading {
    const held = (action: keyof typeof KEYS) => KEYS[action].some((code) => this.down.has(code));
    const { turn } = this;
    this.turn = [0, 0];
    return {
      move: [Number(held('right')) - Number(held('left')), Number(held('forward')) - Number(held('back'))],
      turn,
      fire: held('fire'),
      jump: held(driving ? 'rightCar' : 'jump'),
      use: held('use'),
      brake: driving && held('jump'),
    };
  }

  release(): void {
    this.down.clear();
  }

  private keyDown(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const command = COMMANDS[event.code];
    if (command && !event.repeat && performance.now() - this.unlockedAt > SAME_ESCAPE_MS) this.host.command(command);
    // A Space that was held for a jump would press Resume in the menu that opens, and an Enter would go on pressing.
    if (event.repeat && PRESSING_KEYS.has(event.code)) event.preventDefault();
    if (!this.host.playing() || !GAME_KEYS.has(event.code)) return;
    event.preventDefault();
    // A key that was held over a `release` is no new press. Like a stick that is still pushed, it may move the player.
    if (!event.repeat || MOVE_KEYS.has(event.code)) this.set(event.code, true);
  }

  private set(code: string, down: boolean): void {
    if (this.down.has(code) === down) return;
    if (down) this.down.add(code);
    else this.down.delete(code);
    this.host.changed('keyboard');
  }
}
