import { el, fill, withRole, type Child } from '../../common/dom.js';

export type ScreenName = 'loading' | 'menu' | 'result' | 'refusal';

/** The one card that can cover the game. */
export class Overlay {
  private readonly card = withRole('dialog', el('div', 'card'));
  readonly element = Object.assign(el('div', '', this.card), { hidden: true });
  showing: ScreenName | null = null;

  show(name: ScreenName, ...content: Child[]): void {
    this.showing = name;
    this.element.className = `overlay ${name}`;
    this.element.hidden = false;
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
    const stops = [...this.card.querySelectorAll<HTMLElement>('button, a')];
    const index = stops.findIndex((stop) => stop === document.activeElement);
    stops.at((index + step) % stops.length)?.focus({ preventScroll: index < 0 });
  }

  pressFocused(): void {
    this.card.querySelector<HTMLElement>(':focus')?.click();
  }
}
