import { el } from '../common/dom.js';
import { settings } from '../common/storage.js';

/** Whether the player wants bots, which the browser remembers. */
export class BotsChoice {
  private readonly box = Object.assign(el('input'), { type: 'checkbox' });
  readonly element = el('label', 'choice', this.box, 'Bots fill empty seats');
  private wanted = settings.get('bots') !== 'no';

  constructor() {
    this.box.checked = this.wanted;
    this.box.addEventListener('change', () => {
      this.wanted = this.box.checked;
      settings.set('bots', this.wanted ? 'yes' : 'no');
    });
  }

  get checked(): boolean {
    return this.box.checked;
  }

  /** Ticks the box for as long as a game can't do without, and leaves the player's wish as it is. */
  require(required: boolean): void {
    this.box.disabled = required;
    this.box.checked = required || this.wanted;
  }
}
