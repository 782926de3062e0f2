import type { Client } from '../../../client/index.js';
import { el, fill, onChange, setText } from '../../common/dom.js';
import type { Controls } from '../input/controls.js';
import { legend, type Legend } from '../input/legend.js';
import type { Caption } from '../sound/caption.js';
import { Choices } from '../widgets/choices.js';
import { tapButton } from '../widgets/tap.js';
import { AbilityBar } from './abilities.js';
import { Announcer } from './announcer.js';
import { Arms } from './arms.js';
import { Ballot } from './ballot.js';
import { buttonLook } from './button-looks.js';
import type { Frame } from './frame.js';
import { legendRows } from './legend-rows.js';
import type { Minimap } from './minimap.js';
import { spare } from './region.js';
import { Reticle } from './reticle.js';
import { SharedPanels } from './shared-panels.js';
import { UsePrompt } from './use-prompt.js';

/** Everything that is drawn over a player's world. */
export class Hud {
  readonly element: HTMLElement;
  readonly minimap: Minimap;
  readonly reticle: Reticle;
  readonly ballot: Ballot;
  readonly choices: Choices;
  private readonly shared: SharedPanels;
  private readonly parts: { update(frame: Frame): void }[];
  private readonly legend = el('ul', 'legend keys');
  private readonly grabHint = el('div', 'grab-hint');
  private readonly showLegend = onChange((rows: Legend) => fill(this.legend, ...legendRows(rows)));

  constructor(
    client: Client,
    private readonly controls: Controls,
    openMenu: () => void,
  ) {
    const [announcer, abilities, arms, prompt] = [new Announcer(client), new AbilityBar(), new Arms(), new UsePrompt()];
    this.reticle = new Reticle(client);
    this.ballot = new Ballot(client, (text) => this.shared.notices.add(text));
    this.choices = new Choices((key, id) => client.choose(key, id));
    this.parts = [this.reticle, this.ballot, this.choices, announcer, abilities, arms, prompt];
    this.shared = new SharedPanels(client, {
      behind: [this.reticle.element],
      headline: [announcer.headline],
      cues: [spare('prompt', prompt.element), spare('hint', this.grabHint)],
      condition: [spare('weapon', arms.element)],
      panels: {
        banner: announcer.banner,
        subline: announcer.subline,
        ballot: this.ballot.element,
        choices: this.choices.element,
        abilities: spare('abilities', abilities.element),
        menu: Object.assign(tapButton('menu-button', openMenu), { ariaLabel: 'Menu', title: 'Menu' }),
        legend: spare('hint', this.legend),
        stick: spare('stick', controls.touch.stickRest),
        buttons: controls.touch.buttons,
      },
    });
    this.element = this.shared.element;
    this.minimap = this.shared.minimap;
  }

  toggleLegend(): void {
    this.legend.hidden = !this.legend.hidden;
  }

  caption(caption: Caption): void {
    this.shared.captions.add(caption);
  }

  update(frame: Frame): void {
    const { device, scheme, view } = frame;
    const { touch, mouse, gait } = this.controls;
    for (const part of this.parts) part.update(frame);
    this.showLegend(legend(device, scheme));
    if (device === 'touch') touch.showButtons((action) => buttonLook(action, frame, gait));
    const looksRound = device === 'keyboard' && scheme.means.posture !== 'driving' && view.you !== null;
    this.grabHint.hidden = !looksRound || mouse.pointer.locked || this.choices.wantsMouse;
    setText(this.grabHint, `Click to ${scheme.means.points ? 'aim' : 'look'} with the mouse`);
    this.shared.update(frame);
  }
}
