import { el, setText } from '../../common/dom.js';
import { ordinal, placeOf } from '../../common/words.js';
import type { Frame } from './frame.js';
import { spare } from './region.js';

/** The player's position in a race, as it stands. */
export class Placing {
  private readonly place = el('strong');
  private readonly field = el('span', 'eyebrow');
  readonly element = spare('placing', el('div', 'placing', this.place, this.field));

  update({ client: { roster, welcome } }: Frame): void {
    const field = roster.seats.filter((seat) => seat.state !== 'gone' || placeOf(seat) !== undefined);
    const own = field.find(({ seat }) => seat === welcome?.seat);
    const place = own && field.length > 1 ? placeOf(own) : undefined;
    this.element.hidden = place === undefined;
    if (place === undefined) return;
    setText(this.place, ordinal(place));
    setText(this.field, `of ${Math.max(place, field.length)}`);
  }
}
