import { el, fill, withRole, type Child } from '../../common/dom.js';
import { adjust, stopsIn } from './focus.js';

export type ScreenName = 'loading' | 'menu' | 'result' | 'refusal';

const LABELS: Record<ScreenName, string> = {
  loading: 'Loading',
  menu: 'Menu',
  result: 'Result',
  refusal: 'Not in the game',
};
const SCROLL_PIXELS = 80;

/** The one card that can cover the game. */
export class Overlay {
  private readonly card = withRole('dialog', el('div', 'card'));
  readonly element = Object.assign(el('div', '', this.card), { hidden: true });
  showing: ScreenName | null = null;

  show(name: ScreenName, ...content: Child[]): void {
    this.showing = name;
    this.element.className = `overlay ${name}`;
    this.element.hidden = false;
    this.card.ariaLabel = LABELS[name];
    fill(this.card, ...content);
    if (document.pointerLockElement) document.exitPointerLock();
    // A result comes in the middle of play, when a held Space or A would press what has the focus.
    if (name === 'menu') this.moveFocus(1);
  }

  hide(): void {
    this.showing = null;
    this.element.hidden = true;
    fill(this.card);
  }

  /** For a gamepad, which has no Tab key. */
  moveFocus(step: 1 | -1): void {
    // What has no controls of its own can be brought into view in no other way.
    const text = this.card.querySelector('.scroll');
    if (text && stopsIn(text).length === 0) text.scrollBy(0, step * SCROLL_PIXELS);
    const stops = stopsIn(this.card);
    const index = stops.findIndex((stop) => stop === document.activeElement);
    stops.at(index < 0 ? Math.min(0, step) : (index + step) % stops.length)?.focus();
  }

  /** A gamepad's left and right: they change a slider, a choice or the tab, and else move the focus. */
  adjustFocused(step: 1 | -1): void {
    const focused = this.card.querySelector<HTMLElement>(':focus');
    if (!focused || !adjust(focused, step)) this.moveFocus(step);
  }

  pressFocused(): void {
    this.card.querySelector<HTMLElement>(':focus')?.click();
  }
}
