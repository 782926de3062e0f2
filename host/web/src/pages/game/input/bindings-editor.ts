import './bindings-editor.css';
import { button, el, setText, withRole } from '../../common/dom.js';
import { codeOf, KEYS_PER_ACTION, mayBind, MOUSE_BUTTONS, WHEEL, type KeyAction } from './key-actions.js';
import { keyMap, type Displaced } from './key-map.js';
import { keyName } from './key-names.js';

const ADVICE = 'Pick a key to change it.';

/** Every action with its keys. It fires `change` after each rebinding. */
export function keyBindingsEditor(): HTMLElement {
  return new BindingsEditor().element;
}

interface Slot {
  action: KeyAction;
  index: number;
  element: HTMLButtonElement;
}

/** It listens only on its own buttons, so nothing is left waiting for a key when the menu closes. */
class BindingsEditor {
  readonly element: HTMLElement;
  private readonly status = withRole('status', el('p', '', ADVICE));
  private readonly reset = button('Reset keys', '', () => {
    keyMap.reset();
    this.changed('The keys are as usual again.');
  });
  private readonly slots: Slot[] = [];
  /** The one that waits for a key. */
  private waiting: Slot | null = null;
  /** Those that the last rebinding took a key from. */
  private displaced: KeyAction[] = [];
  /** The press that is still down was taken as a key, so letting it go must do nothing. */
  private pressWasTaken = false;

  constructor() {
    const groups = [...new Set(keyMap.actions.map(({ group }) => group))].map((name) => {
      const rows = keyMap.actions.filter(({ group }) => group === name).map((action) => this.row(action));
      return el('section', '', el('h3', 'eyebrow', name), el('ul', '', ...rows));
    });
    this.element = el('div', 'key-bindings', el('div', 'key-status', this.status, this.reset), ...groups);
    this.draw();
  }

  private row(action: KeyAction): HTMLElement {
    const slots = Array.from({ length: KEYS_PER_ACTION }, (_, index) => ({ action, index, element: el('button') }));
    for (const slot of slots) this.listen(slot);
    this.slots.push(...slots);
    return el('li', '', el('span', '', action.label), ...slots.map(({ element }) => element));
  }

  private listen(slot: Slot): void {
    const { element } = slot;
    element.addEventListener('click', (event) => {
      // A click that no mouse made has no `detail`.
      if (!this.pressWasTaken || event.detail === 0) this.wait(slot);
    });
    element.addEventListener('blur', () => this.waiting === slot && this.finish(ADVICE));
    element.addEventListener('keydown', (event) => this.keyDown(slot, event));
    element.addEventListener('pointerdown', (event) => {
      this.pressWasTaken = false;
      // A finger is no mouse button.
      if (event.pointerType !== 'mouse') event.preventDefault();
    });
    element.addEventListener('mousedown', (event) => {
      const isDoubleClick = event.button === 0 && event.detail > 1;
      if (this.waiting !== slot || isDoubleClick) return;
      event.preventDefault();
      this.take(slot, MOUSE_BUTTONS[event.button] ?? '');
    });
    const onWheel = (event: WheelEvent) => {
      if (this.waiting !== slot || !mayBind(slot.action.id, WHEEL)) return;
      event.preventDefault();
      this.take(slot, WHEEL);
    };
    element.addEventListener('wheel', onWheel, { passive: false });
    for (const type of ['keyup', 'mouseup', 'contextmenu']) {
      element.addEventListener(type, (event) => this.pressWasTaken && event.preventDefault());
    }
  }

  private keyDown(slot: Slot, event: KeyboardEvent): void {
    if (!event.repeat) this.pressWasTaken = false;
    if (this.waiting !== slot || event.code === 'Tab') return;
    event.preventDefault();
    event.stopPropagation();
    if (event.repeat) return;
    if (event.code === 'Escape') this.finish(ADVICE);
    else if (event.code === 'Backspace' || event.code === 'Delete') this.clear(slot);
    else this.take(slot, codeOf(event));
  }

  private wait(slot: Slot): void {
    // Safari doesn't focus a button that is clicked.
    slot.element.focus();
    this.waiting = slot;
    this.displaced = [];
    this.say(`${slot.action.label}: press a key, or a mouse button on the box. Esc cancels, Delete clears.`);
  }

  private take({ action, index }: Slot, key: string): void {
    this.pressWasTaken = true;
    if (!mayBind(action.id, key)) {
      this.say('The browser or the menus need that key. Press another.');
      return;
    }
    const displaced = keyMap.bind(action, index, key);
    const news = [`${action.label} is on ${keyName(key)}.`, ...displaced.map((one) => lossWords(one, key))];
    this.changed(news.join(' '), displaced);
  }

  private clear({ action, index }: Slot): void {
    if (keyMap.unbind(action, index)) this.changed(ADVICE);
    else this.finish(`${action.label} needs a key.`);
  }

  private changed(words: string, displaced: Displaced[] = []): void {
    this.displaced = displaced.map(({ action }) => action);
    this.finish(words);
    this.element.dispatchEvent(new Event('change', { bubbles: true }));
  }

  private finish(words: string): void {
    this.waiting = null;
    this.say(words);
  }

  private say(words: string): void {
    setText(this.status, words);
    this.draw();
  }

  private draw(): void {
    for (const slot of this.slots) {
      const { action, index, element } = slot;
      const key = keyMap.keysOf(action.id)[index];
      const name = key === undefined ? null : keyName(key);
      setText(element, slot === this.waiting ? 'Press…' : (name ?? '–'));
      element.ariaLabel = `${action.label}, key ${index + 1}: ${name ?? 'none'}`;
      element.classList.toggle('waiting', slot === this.waiting);
      element.classList.toggle('displaced', this.displaced.includes(action));
    }
    // Not `disabled`, which would drop a keyboard's focus.
    this.reset.ariaDisabled = String(keyMap.isUsual);
  }
}

function lossWords({ action, replacement }: Displaced, key: string): string {
  if (replacement === null) return `${action.label} no longer has ${keyName(key)}.`;
  return `${action.label} has moved to ${keyName(replacement)}.`;
}
