import { clamp } from '../../../client/math.js';
import { preferences } from '../preferences.js';
import type { ChoiceKey, Device, DeviceHost, Sticks } from './device.js';
import { codeOf, MOUSE_BUTTONS, WHEEL, type Way } from './key-actions.js';
import { PointerLock } from './pointer-lock.js';
import type { Binding } from './scheme.js';

/** With these, a browser presses the button that has the focus. */
const PRESSING_KEYS = new Set(['Space', 'Enter']);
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
/** A little ahead of the pawn, which is in the middle of the screen. */
const RESTING_CURSOR = [0, 0.3] as const;
const RADIANS_PER_PIXEL = 0.0024;
/** Browsers differ in whether the Escape that frees the pointer also arrives as a key. */
const SAME_ESCAPE_MS = 200;
/** A trackpad sends dozens of events for one flick. */
const SAME_NOTCH_MS = 150;

export class KeyboardMouse implements Device {
  readonly pointer: PointerLock;
  private readonly down = new Set<string>();
  private turn: Sticks['turn'] = [0, 0];
  private cursor: [number, number] = [...RESTING_CURSOR];
  private unlockedAt = -Infinity;
  private wheeledAt = -Infinity;
  /** The key whose press went to a choice, for as long as it repeats. */
  private choosingKey: string | null = null;

  constructor(
    canvas: HTMLElement,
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
    canvas.addEventListener('mousedown', (event) => {
      const code = MOUSE_BUTTONS[event.button];
      // The middle button would start to scroll.
      if (code === 'MouseMiddle') event.preventDefault();
      // A click that puts a menu away, or captures the mouse, is no shot.
      const putAway = !pointer.locked && host.offer('back');
      if (!putAway && (pointer.locked || pointer.refused)) this.set(code, true);
      if (!pointer.locked) pointer.capture();
    });
    addEventListener('mouseup', (event) => {
      const code = MOUSE_BUTTONS[event.button] ?? '';
      // A side button would leave the page.
      if (event.target === canvas || this.down.has(code)) event.preventDefault();
      this.set(code, false);
    });
    canvas.addEventListener('mousemove', (event) => this.mouseMoved(event));
    canvas.addEventListener('wheel', (event) => this.wheel(event), { passive: true });
    canvas.addEventListener('contextmenu', (event) => event.preventDefault());
  }

  read(): Sticks {
    const { moves } = this.host.scheme();
    const held = (way: Way) => Number(moves[way].some((code) => this.down.has(code)));
    const { turn, cursor } = this;
    this.turn = [0, 0];
    return { move: [held('right') - held('left'), held('forward') - held('back')], turn, pointing: { cursor } };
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
      if (repeat && code.startsWith('Arrow')) this.offer(code);
      this.host.changed('keyboard');
      return;
    }
    if (code === 'Escape' && !repeat) this.host.command('menu');
    const scheme = this.host.scheme();
    const forWorld = this.host.playing() && (code === 'Space' || scheme.uses(code));
    // A Space that was held for a jump would press Resume in the menu that opens, and an Enter would go on pressing.
    if (forWorld || (repeat && PRESSING_KEYS.has(code))) event.preventDefault();
    // A key that was held over a `release` is no new press. Like a stick that is still pushed, it may move the player.
    if (forWorld && (!repeat || scheme.movesBy(code))) this.set(code, true);
  }

  private mouseMoved({ movementX, movementY, clientX, clientY, buttons }: MouseEvent): void {
    const { locked } = this.pointer;
    // Where the pointer can't be captured, dragging looks round.
    if (locked || buttons !== 0) {
      this.turn = [this.turn[0] - movementX * RADIANS_PER_PIXEL, this.turn[1] - movementY * RADIANS_PER_PIXEL];
    }
    if (!locked) this.cursor = [(2 * clientX) / innerWidth - 1, 1 - (2 * clientY) / innerHeight];
    else if (!this.host.scheme().means.points) this.cursor = [...RESTING_CURSOR];
    else {
      const [x, y] = this.cursor;
      const speed = 2 * preferences.sensitivity;
      this.cursor = [
        clamp(x + (movementX * speed) / innerWidth, -1, 1),
        clamp(y - (movementY * speed) / innerHeight, -1, 1),
      ];
    }
  }

  private offer(code: string): boolean {
    const key = CHOICE_KEYS[code];
    return key !== undefined && this.host.playing() && this.host.offer(key);
  }

  private wheel({ deltaY, timeStamp }: WheelEvent): void {
    if (deltaY === 0 || timeStamp - this.wheeledAt < SAME_NOTCH_MS || !this.host.scheme().uses(WHEEL)) return;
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
