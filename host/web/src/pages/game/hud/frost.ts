import { el, setText, withRole } from '../../common/dom.js';
import { isFrozen } from '../input/means.js';
import type { Frame } from './frame.js';

/** Says that the mission has frozen the player, who would otherwise think the controls broken. */
export class Frost {
  readonly rime = el('div', 'rime');
  readonly sign = withRole('status', el('div', 'frozen'));

  update({ view }: Frame): void {
    const frozen = isFrozen(view);
    this.rime.hidden = !frozen;
    setText(this.sign, frozen ? 'Frozen' : '');
  }
}
