import type { WidgetItem } from '../../../client/index.js';
import { el, setText, tinted } from '../../common/dom.js';
import { LiveList, type Row } from '../../common/live-list.js';
import { tapButton } from './tap.js';

export interface ShownItem extends WidgetItem {
  /** The key that chooses it, if one does. */
  shortcut: string;
  /** Only for an inventory's slot. */
  selected?: boolean;
}

/** A button for each item of a menu, a dialogue or an inventory. The one with the focus is the one to be chosen. */
export class ItemList {
  readonly element = el('div', 'items');
  private readonly list = new LiveList<ShownItem>(
    this.element,
    ({ id }) => id,
    ({ id }) => this.row(id),
  );
  private items: ShownItem[] = [];

  constructor(private readonly chosen: (id: string) => void) {}

  /** The index of the item that has the focus, or -1. */
  get focused(): number {
    return [...this.element.children].findIndex((child) => child === document.activeElement);
  }

  show(items: ShownItem[]): void {
    const focusedId = this.items[this.focused]?.id;
    this.list.show((this.items = items));
    this.element.style.setProperty('--half', String(Math.ceil(items.length / 2)));
    // An item that has changed places has lost it.
    const index = items.findIndex(({ id }) => id === focusedId);
    if (index !== this.focused) this.focus(index);
  }

  /** Items that are disabled take the focus too, so that they scroll into view and are read out. */
  moveFocus(step: 1 | -1): void {
    const { focused, items } = this;
    const first = step > 0 ? items.findIndex(({ enabled }) => enabled) : items.length - 1;
    this.focus(focused < 0 ? Math.max(0, first) : (focused + step + items.length) % items.length);
  }

  /** Returns whether there is such an item. */
  choose(index: number): boolean {
    const item = this.items[index];
    if (item?.enabled) {
      this.element.children[index]?.animate({ backgroundColor: ['#ffc24b99', '#ffc24b00'] }, 300);
      this.chosen(item.id);
    }
    return item !== undefined;
  }

  private focus(index: number): void {
    const button = this.element.children[index];
    if (button instanceof HTMLElement) button.focus();
  }

  private row(id: string): Row<ShownItem> {
    const [key, name, note] = [el('kbd'), el('span', 'label'), el('span', 'detail')];
    const swatch = el('span', 'swatch');
    key.ariaHidden = 'true';
    const element = tapButton(
      'item',
      () => this.choose(this.items.findIndex((item) => item.id === id)),
      key,
      swatch,
      name,
      note,
    );
    const update = ({ label, detail, color, enabled, shortcut, selected }: ShownItem) => {
      setText(key, shortcut);
      tinted(color ?? '', swatch).hidden = color === null;
      setText(name, label);
      setText(note, detail);
      // Unlike `disabled`, this leaves it the focus.
      element.ariaDisabled = String(!enabled);
      element.ariaPressed = selected === undefined ? null : String(selected);
    };
    return { element, update };
  }
}
