import type { ChoiceKey, Command, Device, DeviceHost, Sticks } from './device.js';
import { PointerLock } from './pointer-lock.js';
import type { Binding } from './scheme.js';

/** By physical key, so that they lie under the same fingers on every layout. */
const MOVES = {
  forward: ['KeyW', 'ArrowUp'],
  back: ['KeyS', 'ArrowDown'],
  left: ['KeyA', 'ArrowLeft'],
  right: ['KeyD', 'ArrowRight'],
};
const MOVE_KEYS = new Set(Object.values(MOVES).flat());
/** With these, a browser presses the button that has the focus. */
const PRESSING_KEYS = new Set(['Space', 'Enter']);
const COMMANDS: Partial<Record<string, Command>> = { Escape: 'menu', KeyH: 'help', KeyY: 'yes', KeyN: 'no' };
const CHOICE_KEYS: Partial<Record<string, ChoiceKey>> = {
  Tab: 'toggle',
  ArrowUp: 'up',
  ArrowDown: 'down',
  ArrowLeft: 'left',
  ArrowRight: 'right',
  Enter: 'confirm',
  Escape: 'back',
  ...Object.fromEntries(Array.from({ length: 10 }, (_, digit) => [`Digit${digit}`, digit || 10])),
};
const TWINS: Partial<Record<string, string>> = { ShiftRight: 'ShiftLeft', NumpadEnter: 'Enter' };
const MOUSE_BUTTONS = ['MouseLeft', 'MouseMiddle', 'MouseRight'];
const RADIANS_PER_PIXEL = 0.0024;
/** Browsers differ in whether the Escape that frees the pointer also arrives as a key. */
const SAME_ESCAPE_MS = 200;
/** A trackpad sends dozens of events for one flick. */
const SAME_NOTCH_MS = 150;

const codeOf = ({ code }: KeyboardEvent) => TWINS[code] ?? code;

export class KeyboardMouse implements Device {
  readonly pointer: PointerLock;
  private readonly down = new Set<string>();
  private turn: Sticks['turn'] = [0, 0];
  private unlockedAt = -Infinity;
  private wheeledAt = -Infinity;
  /** The key whose press went to a choice, for as long as it repeats. */
  private choosingKey: string | null = null;

  constructor(
    canvas: HTMLCanvasElement,
    private readonly host: DeviceHost,
    private readonly stepWeapon: (by: 1 | -1) => void,
  ) {
    const pointer = (this.pointer = new PointerLock(canvas, () => {
      if (!host.playing()) return;
      this.unlockedAt = performance.now();
      host.command('menu');
    }));
    addEventListener('keydown', (event) => this.keyDown(event));
    addEventListener('keyup', (event) => {
      // Some browsers press the focused button when a jump's Space comes up.
      if (event.code === 'Space' && host.playing()) event.preventDefault();
      this.set(codeOf(event), false);
    });
    canvas.addEventListener('mousedown', ({ button }) => {
      // A click that puts a menu away, or captures the mouse, is no shot.
      const putAway = !pointer.locked && host.offer('back');
      if (!putAway && (pointer.locked || pointer.refused)) this.set(MOUSE_BUTTONS[button], true);
      if (!pointer.locked) pointer.capture();
    });
    addEventListener('mouseup', ({ button }) => this.set(MOUSE_BUTTONS[button], false));
    canvas.addEventListener('mousemove', ({ movementX, movementY, buttons }) => {
      // Where the pointer can't be captured, dragging looks round.
      if (!pointer.locked && buttons === 0) return;
      this.turn = [this.turn[0] - movementX * RADIANS_PER_PIXEL, this.turn[1] - movementY * RADIANS_PER_PIXEL];
    });
    canvas.addEventListener('wheel', (event) => this.wheel(event), { passive: true });
    canvas.addEventListener('contextmenu', (event) => event.preventDefault());
  }

  read(): Sticks {
    const held = (way: keyof typeof MOVES) => Number(MOVES[way].some((code) => this.down.has(code)));
    const { turn } = this;
    this.turn = [0, 0];
    return { move: [held('right') - held('left'), held('forward') - held('back')], turn };
  }

  holds({ keys }: Binding): boolean {
    return keys.some((code) => this.down.has(code));
  }

  release(): void {
    this.down.clear();
  }

  private keyDown(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [code, { repeat }] = [codeOf(event), event];
    if (code === 'Escape' && performance.now() - this.unlockedAt < SAME_ESCAPE_MS) return;
    if (!repeat) this.choosingKey = this.offer(code) ? code : null;
    if (code === this.choosingKey) {
      event.preventDefault();
      if (repeat && MOVE_KEYS.has(code)) this.offer(code);
      this.host.changed('keyboard');
      return;
    }
    const forWorld = this.host.playing() && (MOVE_KEYS.has(code) || code === 'Space' || this.host.scheme().uses(code));
    const command = COMMANDS[code];
    if (command && !repeat && !forWorld) this.host.command(command);
    // A Space that was held for a jump would press Resume in the menu that opens, and an Enter would go on pressing.
    if (forWorld || (repeat && PRESSING_KEYS.has(code))) event.preventDefault();
    // A key that was held over a `release` is no new press. Like a stick that is still pushed, it may move the player.
    if (forWorld && (!repeat || MOVE_KEYS.has(code))) this.set(code, true);
  }

  private offer(code: string): boolean {
    const key = CHOICE_KEYS[code];
    return key !== undefined && this.host.playing() && this.host.offer(key);
  }

  private wheel({ deltaY, timeStamp }: WheelEvent): void {
    if (deltaY === 0 || timeStamp - this.wheeledAt < SAME_NOTCH_MS || !this.host.scheme().uses('Wheel')) return;
    this.wheeledAt = timeStamp;
    this.stepWeapon(deltaY > 0 ? 1 : -1);
    this.host.changed('keyboard');
  }

  private set(code: string | undefined, down: boolean): void {
    if (code === undefined || this.down.has(code) === down) return;
    if (down) this.down.add(code);
    else this.down.delete(code);
    this.host.changed('keyboard');
  }
}
