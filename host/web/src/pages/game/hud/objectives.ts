import { TICKS_PER_SECOND, type Objective } from '../../../client/index.js';
import { el, fill, onChange, setText } from '../../common/dom.js';
import { clockTime } from '../../common/words.js';
import type { Frame } from './frame.js';

/** The clock and what the mission asks for. */
export class Objectives {
  private readonly time = el('div', 'time');
  private readonly label = el('div', 'eyebrow');
  private readonly clock = el('div', 'clock', this.time, this.label);
  private readonly list = el('ul', 'objectives');
  readonly element = el('div', 'brief', this.clock, this.list);
  private readonly show = onChange((objectives: Objective[]) =>
    fill(this.list, ...objectives.map(({ text }) => el('li', '', text))),
  );

  update({ client }: Frame): void {
    const { clock, objectives } = client.hud;
    const haste = client.phase?.haste ?? false;
    this.show(objectives);
    this.clock.hidden = !clock && !haste;
    this.clock.classList.toggle('haste', haste);
    // By the state's tick, which stands still when a room does.
    setText(this.time, clock ? clockTime((clock.endsTick - (client.state?.tick ?? 0)) / TICKS_PER_SECOND) : '');
    setText(this.label, haste ? 'Hurry!' : (clock?.label ?? ''));
  }
}
