import type { Client } from '../../../client/index.js';
import { el, setText } from '../../common/dom.js';
import type { Caption } from '../sound/caption.js';
import { Choices } from '../widgets/choices.js';
import { seatName, type Frame } from './frame.js';
import type { Minimap } from './minimap.js';
import { SharedPanels } from './shared-panels.js';

/** The HUD of the player that a replay follows, less the controls, and the countdowns, which go by the wall clock. */
export class ReplayHud {
  readonly element: HTMLElement;
  readonly minimap: Minimap;
  private readonly choices = new Choices(null);
  private readonly following = el('div', 'subline following');
  private readonly shared: SharedPanels;

  constructor(client: Client) {
    this.shared = new SharedPanels(client, { panels: { choices: this.choices.element, subline: this.following } });
    this.element = this.shared.element;
    this.minimap = this.shared.minimap;
  }

  caption(caption: Caption): void {
    this.shared.captions.add(caption);
  }

  update(frame: Frame): void {
    const { client, view } = frame;
    const [followed, watched] = [seatName(client, client.welcome?.seat), seatName(client, view.watching?.seat)];
    if (followed === undefined) setText(this.following, '');
    else if (watched === undefined || watched === followed) setText(this.following, `Following ${followed}`);
    else setText(this.following, `${followed} is out, watching ${watched}`);
    this.choices.update(frame);
    this.shared.update(frame);
  }
}
