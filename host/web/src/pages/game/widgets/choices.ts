import type { Client, Widget } from '../../../client/index.js';
import { el } from '../../common/dom.js';
import type { Frame } from '../hud/frame.js';
import type { ChoiceKey } from '../input/device.js';
import type { Scheme } from '../input/scheme.js';
import { choiceHints, OPENERS } from './hints.js';
import { Sheet, type Choosable } from './sheet.js';
import { whenNew, widgetKey } from './widget.js';

const DIGITS = 10;

/**
 * The mission's menus, dialogues and inventories. At most one is open and has the keys for choosing, while the rest of
 * the controls go on steering.
 */
export class Choices {
  private readonly panels = el('div', 'sheets');
  private readonly tabs = el('div', 'tabs');
  private readonly inventories = el('div', 'inventories');
  readonly element = el('div', 'choices', this.panels, this.tabs, this.inventories);
  private readonly sheets = new Map<string, Sheet>();
  /** Those that haven't been put away. The last is open, and the others wait under it. */
  private stack: Sheet[] = [];
  private lastOpen: Sheet | undefined;
  private frame: Frame | null = null;
  private readonly follow = whenNew((widgets: readonly Widget[]) => this.adopt(widgets));

  /** `send` is null in a replay, where the choices only show. */
  constructor(private readonly send: ((key: string, id: string) => void) | null) {}

  /** Whether something is open that has items to click. */
  get wantsMouse(): boolean {
    return this.active !== undefined;
  }

  update(frame: Frame): void {
    this.frame = frame;
    this.follow(frame.client.widgets);
    this.draw();
  }

  /** Returns whether the press was for the choices. */
  take(key: ChoiceKey): boolean {
    const { active } = this;
    if (key === 'toggle') return this.toggle();
    if (typeof key === 'number') return this.numbered(key)?.items.choose(key - 1) ?? false;
    if (!active) return false;
    if (key === 'back') this.putAway(active);
    // Until an item has the focus, A still jumps: a menu that comes up in mid-play must not be answered by accident.
    else if (key === 'confirm') return active.items.choose(active.items.focused);
    else return this.move(active, key);
    return true;
  }

  private get open(): Sheet | undefined {
    return this.stack.at(-1);
  }

  /** Words with no answers are only read, and take no keys. */
  private get active(): Sheet | undefined {
    return this.open?.widget.items.length ? this.open : undefined;
  }

  private get openable(): Sheet[] {
    return [...this.sheets.values()].filter(
      ({ widget }) => widget.kind !== 'slots' || widget.items.some(({ enabled }) => enabled),
    );
  }

  /** What the toggle would bring back. */
  private get next(): Sheet | undefined {
    const { openable, lastOpen } = this;
    if (lastOpen && openable.includes(lastOpen)) return lastOpen;
    return openable.find(({ widget }) => widget.kind !== 'slots') ?? openable[0];
  }

  /** Whose item a digit chooses: the open one's, or else an inventory's if no weapon or ability has that key. */
  private numbered(number: number): Sheet | undefined {
    if (this.active || !this.frame || usesDigit(this.frame.scheme, number)) return this.active;
    return this.openable.find(({ widget }) => widget.kind === 'slots');
  }

  private adopt(widgets: readonly Widget[]): void {
    const choosable = widgets.filter((widget) => 'items' in widget);
    const wanted = new Map(choosable.map((widget) => [widgetKey(widget), widget]));
    for (const [key, sheet] of this.sheets) {
      if (wanted.has(key)) continue;
      this.putAway(sheet);
      sheet.remove();
      this.sheets.delete(key);
    }
    for (const [key, widget] of wanted) {
      const known = this.sheets.get(key);
      const sheet = known ?? this.add(widget);
      const isNews = known ? speechOf(known.widget) !== speechOf(widget) : widget.kind !== 'slots';
      sheet.widget = widget;
      if (isNews && sheet !== this.open) this.bringUp(sheet);
    }
  }

  private add(widget: Choosable): Sheet {
    const sheet: Sheet = new Sheet(widget, {
      choose: (id) => {
        this.send?.(widget.key, id);
        if (widget.kind === 'slots') this.putAway(sheet);
      },
      open: () => this.bringUp(sheet),
      putAway: () => this.putAway(sheet),
    });
    this.sheets.set(widgetKey(widget), sheet);
    (widget.kind === 'slots' ? this.inventories : this.panels).append(sheet.element);
    this.tabs.append(sheet.tab);
    return sheet;
  }

  private toggle(): boolean {
    const { open, next } = this;
    if (open) this.putAway(open);
    else if (next) this.enter(next);
    return (open ?? next) !== undefined;
  }

  /** Arrows along a list move in it, and those across it lead to the next list. */
  private move(sheet: Sheet, way: 'up' | 'down' | 'left' | 'right'): boolean {
    const step = way === 'down' || way === 'right' ? 1 : -1;
    const { openable } = this;
    const other = openable.at((openable.indexOf(sheet) + step) % openable.length);
    if ((way === 'left' || way === 'right') === (sheet.widget.kind === 'slots')) sheet.items.moveFocus(step);
    else if (!other || other === sheet) return false;
    else {
      this.putAway(sheet);
      this.enter(other);
    }
    return true;
  }

  /** Opens a sheet that the player has asked for by key, ready to choose. */
  private enter(sheet: Sheet): void {
    this.bringUp(sheet);
    sheet.items.moveFocus(1);
  }

  private bringUp(sheet: Sheet): void {
    this.stack = [...this.stack.filter((other) => other !== sheet), sheet];
    this.draw();
    // So that a screen reader tells of it. The page's own menu keeps the focus, though.
    if (this.send && this.active && !document.activeElement?.closest('.overlay')) sheet.element.focus();
  }

  private putAway(sheet: Sheet): void {
    if (sheet === this.open) this.lastOpen = sheet;
    this.stack = this.stack.filter((other) => other !== sheet);
    const focused = document.activeElement;
    if (focused instanceof HTMLElement && sheet.element.contains(focused)) focused.blur();
    this.draw();
  }

  private draw(): void {
    if (!this.frame || this.sheets.size === 0) return;
    const { client } = this.frame;
    const { open, next, openable } = this;
    const device = this.send ? this.frame.device : 'touch';
    for (const sheet of this.sheets.values()) {
      const { widget } = sheet;
      const hasDigit = (number: number) => device === 'keyboard' && number <= DIGITS && this.numbered(number) === sheet;
      const items = widget.items.map((item, index) => ({
        ...item,
        enabled: item.enabled && takesChoices(client),
        shortcut: item.enabled && hasDigit(index + 1) ? String((index + 1) % DIGITS) : '',
        selected: widget.kind === 'slots' ? item.id === widget.selected : undefined,
      }));
      const opener = !open && sheet === next ? OPENERS[device] : '';
      sheet.show({ widget, items, open: sheet === open, opener, hints: choiceHints(widget, device, openable.length) });
    }
  }
}

const speechOf = (widget: Choosable) => (widget.kind === 'dialogue' ? widget.text : '');
const usesDigit = (scheme: Scheme, number: number) => scheme.uses(`Digit${number % DIGITS}`);
const takesChoices = ({ phase, status }: Client) => phase?.gate === 'live' && status.is === 'connected';
