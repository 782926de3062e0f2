import type { Client } from '../../../client/index.js';
import { button, el, fill, onChange } from '../../common/dom.js';
import { legend, type Legend } from '../input/legend.js';
import { Announcer } from './announcer.js';
import { Ballot } from './ballot.js';
import type { Frame } from './frame.js';
import { Labels } from './labels.js';
import { Minimap } from './minimap.js';
import { Objectives } from './objectives.js';
import { Reticle } from './reticle.js';
import { RosterPanel } from './roster.js';
import { Vitals } from './vitals.js';

/** Everything that is drawn over the world. */
export class Hud {
  readonly element = el('div', 'hud');
  readonly minimap = new Minimap();
  readonly reticle: Reticle;
  readonly ballot: Ballot;
  private readonly parts: { update(frame: Frame): void }[];
  private readonly legend = el('ul', 'legend');
  private readonly grabHint = el('div', 'grab-hint', 'Click to aim with the mouse');
  private readonly showLegend = onChange((rows: Legend) => fill(this.legend, ...legendRows(rows)));

  constructor(client: Client, openMenu: () => void) {
    const announcer = new Announcer(client);
    const [labels, roster, objectives, vitals] = [new Labels(), new RosterPanel(), new Objectives(), new Vitals()];
    this.reticle = new Reticle(client);
    this.ballot = new Ballot(client, (text) => announcer.notice(text));
    this.parts = [labels, this.reticle, roster, this.ballot, objectives, this.minimap, vitals, announcer];
    fill(
      this.element,
      labels.element,
      this.reticle.element,
      el('div', 'left', roster.element, this.ballot.element),
      el('div', 'middle', announcer.banner, objectives.element, announcer.element),
      el('div', 'right', this.minimap.element, button('Menu', 'small', openMenu)),
      vitals.element,
      this.grabHint,
      this.legend,
    );
  }

  toggleLegend(): void {
    this.legend.hidden = !this.legend.hidden;
  }

  update(frame: Frame): void {
    for (const part of this.parts) part.update(frame);
    this.showLegend(legend(frame.device, frame));
    this.grabHint.hidden = !frame.mouseFree;
  }
}

export function legendRows(rows: Legend): HTMLElement[] {
  return rows.map(([control, meaning]) => el('li', '', el('kbd', '', control), meaning));
}
