import { el, fill, onChange, setText, withRole } from '../../common/dom.js';
import { legendRows } from '../hud/legend-rows.js';
import { spare } from '../hud/region.js';
import type { Legend } from '../input/legend.js';
import { ItemList, type ShownItem } from './item-list.js';
import { tapButton } from './tap.js';
import type { WidgetOf } from './widget.js';

export type Choosable = WidgetOf<'menu' | 'dialogue' | 'slots'>;

export interface SheetHost {
  choose(id: string): void;
  open(): void;
  putAway(): void;
}

/** All that a sheet shows. */
export interface SheetLook {
  widget: Choosable;
  items: ShownItem[];
  open: boolean;
  /** What opens it, if the next such press would. */
  opener: string;
  hints: Legend;
}

/** A menu or a dialogue, and the tab that it is put away as; or an inventory, which always shows. */
export class Sheet {
  readonly items: ItemList;
  readonly element: HTMLElement;
  readonly tab: HTMLElement;
  private readonly title = el('h2');
  private readonly speech = el('p', 'speech');
  private readonly hints = el('ul', 'legend');
  private readonly opener = el('kbd');
  private readonly tabName = el('span');

  readonly show = onChange(({ widget, items, open, opener, hints }: SheetLook) => {
    const name = nameOf(widget);
    this.element.ariaLabel = name;
    this.element.hidden = !open && widget.kind !== 'slots';
    this.element.classList.toggle('open', open);
    if (widget.kind === 'slots') spare(open ? null : 'slots', this.element);
    this.element.classList.toggle('long', items.length > 4);
    // Slots can be clicked where they are, and need a tab only to tell of a key.
    this.tab.hidden = open || (widget.kind === 'slots' && !opener);
    setText(this.title, name);
    setText(this.tabName, name);
    setText(this.opener, opener);
    setText(this.speech, widget.kind === 'dialogue' ? widget.text : '');
    fill(this.hints, ...legendRows(open ? hints : []));
    this.items.show(items);
  });

  constructor(
    public widget: Choosable,
    host: SheetHost,
  ) {
    this.items = new ItemList((id) => host.choose(id));
    this.tab = tapButton('tab', () => host.open(), this.opener, this.tabName);
    this.opener.ariaHidden = 'true';
    this.speech.ariaLive = 'polite';
    const close = Object.assign(
      tapButton('close', () => host.putAway(), '✕'),
      { ariaLabel: 'Put away' },
    );
    const head = el('header', '', el('div', 'words', this.title, this.speech), close);
    this.element =
      widget.kind === 'slots'
        ? withRole('toolbar', el('div', 'slots', this.items.element, this.hints))
        : withRole('dialog', el('div', `sheet is-${widget.kind}`, head, this.items.element, this.hints));
    this.element.tabIndex = -1;
  }

  remove(): void {
    this.element.remove();
    this.tab.remove();
  }
}

function nameOf(widget: Choosable): string {
  if (widget.kind === 'slots') return 'Inventory';
  return widget.kind === 'menu' ? widget.title || 'Choose' : widget.speaker || 'Message';
}
