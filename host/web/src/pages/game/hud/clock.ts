import { TICKS_PER_SECOND } from '../../../client/index.js';
import { el, setText } from '../../common/dom.js';
import { clockTime } from '../../common/words.js';
import type { Frame } from './frame.js';
import { spare } from './region.js';

export class Clock {
  private readonly time = el('div', 'time');
  private readonly label = el('div', 'eyebrow');
  readonly element = spare('clock', el('div', 'clock', this.time, this.label));

  update({ client }: Frame): void {
    const { clock } = client.hud;
    const haste = client.phase?.haste ?? false;
    this.element.hidden = !clock && !haste;
    this.element.classList.toggle('haste', haste);
    // By the state's tick, which stands still when a room does.
    setText(this.time, clock ? clockTime((clock.endsTick - (client.state?.tick ?? 0)) / TICKS_PER_SECOND) : '');
    setText(this.label, haste ? 'Hurry!' : (clock?.label ?? ''));
  }
}
