import { el, setText, tinted } from '../../common/dom.js';
import { showTeam } from '../../common/team-sign.js';
import type { Spot } from './spots.js';

const MARGIN_PIXELS = 4;

export interface LabelLook {
  name: string;
  color: string;
  note?: string;
  /** From 0 to 1, for a bar. */
  health?: number;
  /** Whose sign it wears. */
  team?: number;
  opacity?: number;
}

/** A name tag, a marker or a ping on the screen. */
export class Label {
  private readonly sign = el('span', 'dot');
  private readonly name = el('span', 'name');
  private readonly title = el('span', 'title', this.sign, this.name);
  private readonly note = el('span', 'note');
  private readonly level = el('div');
  private readonly bar = el('div', 'bar', this.level);
  private readonly arrow = el('div', 'arrow');
  readonly element: HTMLElement;

  constructor(parent: HTMLElement, className: string) {
    this.element = parent.appendChild(el('div', className, this.title, this.note, this.bar, this.arrow));
  }

  set({ name, color, note = '', health, team, opacity = 1 }: LabelLook): void {
    setText(this.name, name);
    setText(this.note, note);
    tinted(color, this.element).style.opacity = opacity.toFixed(2);
    this.title.hidden = name === '';
    this.sign.hidden = team === undefined;
    if (team !== undefined) showTeam(this.sign, team, color);
    this.bar.hidden = health === undefined;
    this.level.style.scale = `${health ?? 1} 1`;
  }

  moveTo({ x, y }: Spot): void {
    const [left, top] = [innerWidth / 2 + x, innerHeight / 2 - y];
    // The percentages are of the label's own size, so a long name stays whole at the side of a narrow screen.
    const across = `clamp(${MARGIN_PIXELS}px, ${left.toFixed(1)}px - 50%, ${innerWidth - MARGIN_PIXELS}px - 100%)`;
    this.element.style.transform = `translate(${across}, calc(${top.toFixed(1)}px - 100%))`;
  }

  /** Clockwise from up. */
  point(angle: number): void {
    this.arrow.style.rotate = `${angle.toFixed(2)}rad`;
  }
}
