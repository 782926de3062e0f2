import { el, setText } from '../../common/dom.js';
import type { ButtonName, Device, DeviceHost, Reading, Seating } from './device.js';

const STICK_PIXELS = 48;
const RADIANS_PER_PIXEL = 0.006;

interface Finger {
  role: 'stick' | 'look' | ButtonName;
  start: [number, number];
  last: [number, number];
}

/** A stick wherever the left thumb lands, looking with the right, and buttons. A thumb on a button looks too. */
export class TouchDevice implements Device {
  private readonly knob = el('div', 'knob');
  private readonly stick = el('div', 'stick', this.knob);
  private readonly buttons = {
    fire: el('div', 'touch-button fire', 'Fire'),
    jump: el('div', 'touch-button jump', 'Jump'),
    use: el('div', 'touch-button use', 'Use'),
    brake: el('div', 'touch-button brake', 'Brake'),
  };
  readonly element = el('div', 'touch', this.stick, ...Object.values(this.buttons));
  private readonly fingers = new Map<number, Finger>();
  private turn: Reading['turn'] = [0, 0];

  constructor(
    canvas: HTMLCanvasElement,
    private readonly host: DeviceHost,
  ) {
    this.listen(canvas, ({ clientX }) => (clientX < innerWidth * 0.45 && !this.finger('stick') ? 'stick' : 'look'));
    for (const [name, element] of Object.entries(this.buttons)) this.listen(element, () => name as ButtonName);
    addEventListener('pointermove', (event) => this.move(event));
    for (const type of ['pointerup', 'pointercancel'] as const) {
      addEventListener(type, ({ pointerId }) => {
        if (this.fingers.delete(pointerId)) this.changed();
      });
    }
  }

  showButtons({ driving, riding }: Seating): void {
    this.element.classList.toggle('driving', driving);
    this.element.classList.toggle('riding', riding);
    setText(this.buttons.jump, driving ? 'Flip' : 'Jump');
    setText(this.buttons.use, driving || riding ? 'Exit' : 'Use');
  }

  read(): Reading {
    const [x, y] = this.push();
    const { turn } = this;
    this.turn = [0, 0];
    const held = (name: ButtonName) => this.finger(name) !== undefined;
    return { move: [x, -y], turn, fire: held('fire'), jump: held('jump'), use: held('use'), brake: held('brake') };
  }

  release(): void {
    this.fingers.clear();
    this.draw();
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
    this.draw();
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

  private changed(): void {
    this.draw();
    this.host.changed('touch');
  }

  private draw(): void {
    const start = this.finger('stick')?.start;
    this.stick.style.left = start ? `${start[0]}px` : '';
    this.stick.style.top = start ? `${start[1]}px` : '';
    const [x, y] = this.push();
    this.knob.style.translate = `${x * STICK_PIXELS}px ${y * STICK_PIXELS}px`;
    for (const [name, element] of Object.entries(this.buttons)) {
      element.classList.toggle('pressed', this.finger(name as ButtonName) !== undefined);
    }
  }
}
