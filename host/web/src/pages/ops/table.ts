import { el, fill, onChange, type Child } from '../common/dom.js';
import { LiveList, type Row } from '../common/live-list.js';

export interface Column<Item> {
  title: string;
  /** Makes one row's cell. */
  cell: (item: Item) => Row<Item>;
}

/** A column whose cells are drawn anew only when the value that they `pick` changes. */
export function column<Item, Value>(
  title: string,
  pick: (item: Item) => Value,
  draw: (value: Value) => Child[] = (value) => [String(value)],
): Column<Item> {
  const cell = (): Row<Item> => {
    const element = el('td');
    const show = onChange((value: Value) => fill(element, ...draw(value)));
    return { element, update: (item) => show(pick(item)) };
  };
  return { title, cell };
}

/** A table that is refreshed in place. On a narrow screen each row is a card. */
export class Table<Item> {
  readonly element: HTMLElement;
  readonly rows: LiveList<Item>;

  constructor(name: string, keyOf: (item: Item) => string, wanted: (Column<Item> | false)[]) {
    const columns = wanted.filter((column) => column !== false);
    this.rows = new LiveList(el('tbody'), keyOf, (first) => {
      const cells = columns.map(({ title, cell }) => {
        const made = cell(first);
        made.element.dataset.title = title;
        return made;
      });
      return {
        element: el('tr', '', ...cells.map(({ element }) => element)),
        update: (item) => cells.forEach(({ update }) => update?.(item)),
      };
    });
    const head = el('thead', '', el('tr', '', ...columns.map(({ title }) => el('th', 'eyebrow', title))));
    this.element = Object.assign(el('table', '', head, this.rows.element), { ariaLabel: name });
  }
}
