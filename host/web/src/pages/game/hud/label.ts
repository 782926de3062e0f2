import { el, setText, tinted } from '../../common/dom.js';

export const TAG_PIXELS = 22;
/** A label's size is guessed, since measuring it would cost a layout in each frame. */
const LETTER_PIXELS = 8;
const MARGIN_PIXELS = 4;

/** A name tag or a marker on the screen. */
export class Label {
  private readonly name = el('span', 'name');
  private readonly note = el('span', 'note');
  private readonly level = el('div');
  private readonly bar = el('div', 'bar', this.level);
  private readonly arrow = el('div', 'arrow');
  readonly element: HTMLElement;

  constructor(parent: HTMLElement, className: string) {
    this.element = parent.appendChild(el('div', className, this.name, this.note, this.bar, this.arrow));
  }

  set(name: string, note: string, color: string, health: number | null): void {
    setText(this.name, name);
    setText(this.note, note);
    tinted(color, this.element);
    this.bar.hidden = health === null;
    this.level.style.scale = `${health ?? 1} 1`;
  }

  /** From -1 to 1, right and up. */
  moveTo(x: number, y: number): void {
    const [left, top] = [((1 + x) * innerWidth) / 2, ((1 - y) * innerHeight) / 2];
    // The percentages are of the label's own size, so a long name stays whole at the side of a narrow screen.
    const across = `clamp(${MARGIN_PIXELS}px, ${left.toFixed(1)}px - 50%, ${innerWidth - MARGIN_PIXELS}px - 100%)`;
    this.element.style.transform = `translate(${across}, calc(${top.toFixed(1)}px - 100%))`;
  }

  /** Clockwise from up. */
  point(angle: number): void {
    this.arrow.style.rotate = `${angle.toFixed(2)}rad`;
  }
}

/** The pixels that a label covers: its middle, its foot counted upwards, and its size. */
export type Spot = Record<'x' | 'y' | 'width' | 'height', number>;

export function spotOf(x: number, y: number, text: string, lines: number): Spot {
  const [width, height] = [(text.length + 1) * LETTER_PIXELS, lines * TAG_PIXELS * 0.8];
  return { x: (x * innerWidth) / 2, y: (y * innerHeight) / 2, width, height };
}

export function overlap(a: Spot, b: Spot): boolean {
  return Math.abs(a.x - b.x) < (a.width + b.width) / 2 && a.y < b.y + b.height && b.y < a.y + a.height;
}

/** The spot, moved down as far as it has to be to clear the panels above it. */
export function below(panels: DOMRect[], spot: Spot): Spot {
  const middle = innerWidth / 2 + spot.x;
  const above = panels.filter(({ left, right }) => left < middle + spot.width / 2 && middle - spot.width / 2 < right);
  return { ...spot, y: Math.min(spot.y, ...above.map(({ bottom }) => innerHeight / 2 - bottom - spot.height)) };
}
