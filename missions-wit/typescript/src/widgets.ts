import * as host from './host/widgets.js';
import type * as wit from './host/types.js';

/**
 * Something to choose. A bare text is both its id and its label.
 *
 * @group widgets
 */
export type Item =
  | string
  | {
      /** What `run.choices` gives back. */
      id: string;
      label: string;
      /** A price, a count or a line about it. */
      detail?: string;
      /** Like `#ff8800`. */
      color?: string;
      enabled?: boolean;
    };

/**
 * The part of `Hud` that shows widgets. Each has a key, under which the next call replaces it.
 *
 * @example
 * ```ts
 * // When the shop opens:
 * for (const seat of run.seats()) {
 *   const enabled = seat.scores.get('coins') >= 5;
 *   run.hud(seat).menu('shop', 'Shop', [{ id: 'pistol', label: 'Pistol', detail: '5 coins', enabled }]);
 * }
 *
 * // In `tick`:
 * for (const { seat, key, id } of run.choices()) {
 *   if (key !== 'shop' || !seat.pawn) continue;
 *   seat.pawn.giveWeapon(id);
 *   seat.scores.add('coins', -5);
 *   run.hud(seat).clearWidget('shop');
 * }
 * ```
 * @group widgets
 * @hideconstructor
 */
export class Widgets {
  protected constructor(protected readonly audience: wit.Audience) {}

  /** `share` is from 0 to 1, and `color` like `#ff8800`. */
  bar(key: string, label: string, share: number, color?: string): void {
    host.setBar(this.audience, key, label, share, color);
  }

  /** A number, perhaps out of a total. */
  counter(key: string, label: string, value: number, total?: number): void {
    host.setCounter(this.audience, key, label, value, total);
  }

  /** At most 6 columns and 16 rows. */
  table(key: string, title: string, columns: readonly string[], rows: readonly (readonly (string | number)[])[]): void {
    const texts = rows.map((row) => row.map((cell) => (typeof cell === 'number' ? String(cell) : cell)));
    host.setTable(this.audience, key, title, [...columns], texts);
  }

  /** An inventory of at most 10 slots. `selected` is the id of one. */
  slots(key: string, items: readonly Item[], selected?: string): void {
    host.setSlots(this.audience, key, items.map(itemToWit), selected);
  }

  /** Someone's words, with at most 16 answers. Each seat answers once, and then no longer sees it. */
  dialogue(key: string, speaker: string, text: string, answers: readonly Item[] = []): void {
    host.setDialogue(this.audience, key, speaker, text, answers.map(itemToWit));
  }

  /** At most 16 items. With `once`, a seat that has chosen doesn't see it until it has another title or other ids. */
  menu(key: string, title: string, items: readonly Item[], { once = false } = {}): void {
    host.setMenu(this.audience, key, title, items.map(itemToWit), once);
  }

  clearWidget(key: string): void {
    host.clearWidget(this.audience, key);
  }
}

function itemToWit(item: Item): wit.Item {
  const {
    id,
    label,
    detail = '',
    color = null,
    enabled = true,
  } = typeof item === 'string' ? { id: item, label: item } : item;
  return { id, label, detail, color, enabled };
}
