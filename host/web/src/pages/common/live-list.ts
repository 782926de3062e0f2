export interface Row<Item> {
  element: HTMLElement;
  /** Changes only what differs. */
  update?: (item: Item) => void;
}

/** Keeps an element for each item across refreshes, so that focus, selected text and open details survive them. */
export class LiveList<Item> {
  private readonly rows = new Map<string, Row<Item> & { item: Item }>();

  constructor(
    readonly element: HTMLElement,
    readonly keyOf: (item: Item) => string,
    private readonly makeRow: (item: Item) => Row<Item>,
  ) {}

  show(items: Item[]): void {
    const wanted = new Map(items.map((item) => [this.keyOf(item), item]));
    for (const key of this.rows.keys()) if (!wanted.has(key)) this.remove(key);
    let next = this.element.firstElementChild;
    for (const [key, item] of wanted) {
      const row = { ...(this.rows.get(key) ?? this.makeRow(item)), item };
      this.rows.set(key, row);
      row.update?.(item);
      // Moving an element takes its focus, so one that is in its place is left alone.
      if (row.element === next) next = next.nextElementSibling;
      else this.element.insertBefore(row.element, next);
    }
  }

  /** The items that someone is reading or acting on, which newer ones should not push off the page. */
  inUse(): Item[] {
    const selection = getSelection();
    const isInUse = ({ element }: Row<Item>) =>
      element.contains(document.activeElement) ||
      element.querySelector('details[open]') !== null ||
      (selection?.isCollapsed === false && selection.containsNode(element, true));
    return [...this.rows.values()].filter(isInUse).map(({ item }) => item);
  }

  private remove(key: string): void {
    const element = this.rows.get(key)?.element;
    // The keyboard's place stays near, and doesn't fall back to the top of the page.
    if (element?.contains(document.activeElement)) element.closest('section')?.focus({ preventScroll: true });
    element?.remove();
    this.rows.delete(key);
  }
}
