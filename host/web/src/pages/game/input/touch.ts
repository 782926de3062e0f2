import { el, setText, withRole } from '../../common/dom.js';
import { LiveList, type Row } from '../../common/live-list.js';
import type { Device, DeviceHost, Sticks } from './device.js';
import type { Action, Binding } from './scheme.js';

const STICK_PIXELS = 48;
/** A thumb that has slid less than this only presses. */
const POINTING_PIXELS = 14;
const RADIANS_PER_PIXEL = 0.006;

interface Finger {
  role: 'stick' | 'look' | Action;
  start: [number, number];
  last: [number, number];
}

/** What a button shows besides its text. */
export interface ButtonLook {
  /** It is turned on, or would do something just now. */
  lit?: boolean;
  disabled?: boolean;
  /** The share of it that a cooldown still covers, and the time left in words. */
  waiting?: number;
  note?: string;
}

/** A stick wherever the left thumb lands, looking with the right, and buttons. A thumb on a button looks too. */
export class TouchDevice implements Device {
  private readonly knob = el('div', 'knob');
  private readonly stick = el('div', 'stick', this.knob);
  /** Where the stick lies while no thumb has it. */
  readonly stickRest = el('div', 'stick-rest', this.stick);
  readonly buttons = el('div', 'touch-buttons');
  private readonly buttonList = new LiveList<Binding & ButtonLook>(
    this.buttons,
    ({ action }) => action,
    ({ action }) => this.button(action),
  );
  private readonly fingers = new Map<number, Finger>();
  private turn: Sticks['turn'] = [0, 0];

  constructor(
    canvas: HTMLElement,
    private readonly host: DeviceHost,
  ) {
    this.listen(canvas, ({ clientX }) => (clientX < innerWidth * 0.45 && !this.finger('stick') ? 'stick' : 'look'));
    addEventListener('pointermove', (event) => this.move(event));
    for (const type of ['pointerup', 'pointercancel'] as const) {
      addEventListener(type, ({ pointerId }) => {
        if (this.fingers.delete(pointerId)) this.changed();
      });
    }
  }

  showButtons(lookOf: (action: Action) => ButtonLook): void {
    const { bindings, means } = this.host.scheme();
    const shown = bindings.filter(({ touch }) => touch !== null);
    this.buttonList.show(shown.map((binding) => ({ ...binding, ...lookOf(binding.action) })));
    this.stickRest.classList.toggle('idle', means.posture === 'riding' || means.posture === 'watching');
  }

  read(): Sticks {
    const [x, y] = this.push();
    const { turn } = this;
    this.turn = [0, 0];
    return { move: [x, -y], turn, pointing: { direction: this.direction() } };
  }

  holds({ action }: Binding): boolean {
    return this.finger(action) !== undefined;
  }

  release(): void {
    this.fingers.clear();
    this.drawStick();
  }

  private button(action: Action): Row<Binding & ButtonLook> {
    const [text, small] = [el('span'), el('small')];
    // Only the first word, since the rest of an ability's is a mission's.
    const element = withRole('button', el('div', `touch-button ${action.replace(/ .*/s, '')}`, text, small));
    this.listen(element, () => action);
    const update = ({ touch, lit = false, disabled = false, waiting = 0, note = '' }: Binding & ButtonLook) => {
      setText(text, touch ?? '');
      setText(small, note);
      element.classList.toggle('pressed', this.finger(action) !== undefined);
      element.classList.toggle('lit', lit);
      element.ariaDisabled = String(disabled);
      element.style.setProperty('--waiting', waiting.toFixed(2));
    };
    return { element, update };
  }

  private listen(target: HTMLElement, roleOf: (event: PointerEvent) => Finger['role']): void {
    target.addEventListener('pointerdown', (event) => {
      if (event.pointerType === 'mouse') return;
      // Else the browser follows a tap with mouse events.
      event.preventDefault();
      const at: Finger['start'] = [event.clientX, event.clientY];
      this.fingers.set(event.pointerId, { role: roleOf(event), start: at, last: at });
      this.changed();
    });
  }

  private move({ pointerId, clientX, clientY }: PointerEvent): void {
    const finger = this.fingers.get(pointerId);
    if (!finger) return;
    if (finger.role !== 'stick') {
      this.turn[0] -= (clientX - finger.last[0]) * RADIANS_PER_PIXEL;
      this.turn[1] -= (clientY - finger.last[1]) * RADIANS_PER_PIXEL;
    }
    finger.last = [clientX, clientY];
    this.drawStick();
  }

  private finger(role: Finger['role']): Finger | undefined {
    return [...this.fingers.values()].find((finger) => finger.role === role);
  }

  /** The stick's right and down, within a circle of radius 1. */
  private push(): [number, number] {
    const finger = this.finger('stick');
    if (!finger) return [0, 0];
    const [x, y] = [finger.last[0] - finger.start[0], finger.last[1] - finger.start[1]];
    const reach = Math.max(STICK_PIXELS, Math.hypot(x, y));
    return [x / reach, y / reach];
  }

  /** The way that the aiming thumb has slid since it landed. */
  private direction(): [number, number] | null {
    for (const { role, start, last } of this.fingers.values()) {
      const [right, up] = [last[0] - start[0], start[1] - last[1]];
      const slid = Math.hypot(right, up);
      if (role !== 'stick' && slid > POINTING_PIXELS) return [right / slid, up / slid];
    }
    return null;
  }

  private changed(): void {
    this.drawStick();
    this.host.changed('touch');
  }

  private drawStick(): void {
    const start = this.finger('stick')?.start;
    this.stick.classList.toggle('held', start !== undefined);
    // The hint about the thumbs has done its work.
    if (start) this.buttons.classList.add('learnt');
    this.stick.style.left = start ? `${start[0]}px` : '';
    this.stick.style.top = start ? `${start[1]}px` : '';
    const [x, y] = this.push();
    this.knob.style.translate = `${x * STICK_PIXELS}px ${y * STICK_PIXELS}px`;
  }
}
