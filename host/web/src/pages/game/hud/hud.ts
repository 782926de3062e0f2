import type { Client } from '../../../client/index.js';
import { button, el, fill, onChange } from '../../common/dom.js';
import type { Controls } from '../input/controls.js';
import { legend, type Legend } from '../input/legend.js';
import { Choices } from '../widgets/choices.js';
import { Meters } from '../widgets/meters.js';
import { Tables } from '../widgets/tables.js';
import { AbilityBar } from './abilities.js';
import { Announcer } from './announcer.js';
import { Arms } from './arms.js';
import { Ballot } from './ballot.js';
import { buttonLook } from './button-looks.js';
import type { Frame } from './frame.js';
import { Frost } from './frost.js';
import { Labels } from './labels.js';
import { hudLayout } from './layout.js';
import { legendRows } from './legend-rows.js';
import { Minimap } from './minimap.js';
import { Objectives } from './objectives.js';
import { Reticle } from './reticle.js';
import { RosterPanel } from './roster.js';
import { UsePrompt } from './use-prompt.js';
import { Vitals } from './vitals.js';

/** Everything that is drawn over the world. */
export class Hud {
  readonly element: HTMLElement;
  readonly minimap = new Minimap();
  readonly reticle: Reticle;
  readonly ballot: Ballot;
  readonly choices: Choices;
  private readonly parts: { update(frame: Frame): void }[];
  private readonly legend = el('ul', 'legend');
  private readonly grabHint = el('div', 'grab-hint', 'Click to look with the mouse');
  private readonly showLegend = onChange((rows: Legend) => fill(this.legend, ...legendRows(rows)));

  constructor(
    client: Client,
    private readonly controls: Controls,
    openMenu: () => void,
  ) {
    const announcer = new Announcer(client);
    const [roster, objectives, vitals] = [new RosterPanel(), new Objectives(), new Vitals()];
    const [meters, tables, abilities, arms] = [new Meters(), new Tables(), new AbilityBar(), new Arms()];
    const [prompt, frost, { minimap }, { touch }] = [new UsePrompt(), new Frost(), this, controls];
    const labels = new Labels([objectives.element, meters.element]);
    const reticle = (this.reticle = new Reticle(client));
    const ballot = (this.ballot = new Ballot(client, (text) => announcer.notice(text)));
    const choices = (this.choices = new Choices((key, id) => client.choose(key, id)));
    this.parts = [labels, reticle, roster, ballot, objectives, minimap, vitals, announcer];
    this.parts.push(meters, tables, choices, abilities, arms, prompt, frost);
    this.element = hudLayout({
      behind: [labels.element, frost.rime, reticle.element],
      topLeft: [roster.element, ballot.element, tables.element],
      bottomLeft: [el('div', 'condition', arms.element, vitals.element), touch.stickRest],
      top: [announcer.banner, objectives.element, meters.element, announcer.element],
      bottom: [el('div', 'cues', prompt.element, frost.sign, this.grabHint), choices.element, abilities.element],
      topRight: [minimap.element, button('Menu', 'small', openMenu)],
      bottomRight: [this.legend, touch.buttons],
    });
  }

  toggleLegend(): void {
    this.legend.hidden = !this.legend.hidden;
  }

  update(frame: Frame): void {
    const { device, scheme, view } = frame;
    const { touch, mouse, gait } = this.controls;
    for (const part of this.parts) part.update(frame);
    this.showLegend(legend(device, scheme));
    if (device === 'touch') touch.showButtons((action) => buttonLook(action, frame, gait));
    const looksRound = device === 'keyboard' && scheme.means.posture !== 'driving' && view.you !== null;
    this.grabHint.hidden = !looksRound || mouse.pointer.locked || this.choices.wantsMouse;
  }
}
