import './panels.css';
import './roster.css';
import './labels.css';
import type { Client } from '../../../client/index.js';
import { el } from '../../common/dom.js';
import { wantsReducedMotion } from '../preferences.js';
import { Meters } from '../widgets/meters.js';
import { Tables } from '../widgets/tables.js';
import { Captions } from './captions.js';
import { Clock } from './clock.js';
import type { Frame } from './frame.js';
import { Frost } from './frost.js';
import { Labels } from './labels.js';
import { HudLayout, type Panels } from './layout.js';
import { Minimap } from './minimap.js';
import { Notices } from './notices.js';
import { Objectives } from './objectives.js';
import { Pings } from './pings.js';
import { Placing } from './placing.js';
import { spare } from './region.js';
import { RosterPanel } from './roster.js';
import { Vitals } from './vitals.js';

/** What a HUD adds to the shared panels: whole panels, and parts of four that both have. */
export interface Additions {
  panels: Panels;
  behind?: HTMLElement[];
  headline?: HTMLElement[];
  cues?: HTMLElement[];
  condition?: HTMLElement[];
}

/** The panels that a game and its replay both have, laid out with those that only one of them has. */
export class SharedPanels {
  readonly minimap = new Minimap();
  readonly captions = new Captions();
  readonly notices: Notices;
  readonly element: HTMLElement;
  private readonly labels = new Labels();
  private readonly pings: Pings;
  private readonly layout: HudLayout;
  private readonly parts: { update(frame: Frame): void }[];

  constructor(client: Client, { panels, behind = [], headline = [], cues = [], condition = [] }: Additions) {
    const [roster, objectives, clock, placing] = [new RosterPanel(), new Objectives(), new Clock(), new Placing()];
    const [meters, tables, vitals, frost] = [new Meters(), new Tables(), new Vitals(), new Frost()];
    this.parts = [roster, objectives, clock, placing, meters, tables, vitals, frost];
    this.notices = new Notices(client);
    this.pings = new Pings(client);
    const shared: Panels = {
      roster: roster.element,
      tables: spare('table', tables.element),
      gauges: el('div', 'gauges', placing.element, clock.element, meters.element),
      objectives: objectives.element,
      headline: el('div', 'headlines', ...headline, this.notices.calls.element),
      notices: this.notices.lines.element,
      cues: el('div', 'cues', spare('prompt', frost.sign), ...cues),
      captions: this.captions.element,
      condition: el('div', 'condition', ...condition, vitals.element),
      minimap: spare('minimap', this.minimap.element),
    };
    const layers = [this.labels.element, frost.rime, ...behind, el('div', 'letterbox')];
    this.layout = new HudLayout({ ...shared, ...panels }, layers);
    this.element = this.layout.element;
  }

  /** Call after the added panels have been updated. */
  update(frame: Frame): void {
    this.element.classList.toggle('cutscene', frame.cutscene);
    this.element.classList.toggle('calm', wantsReducedMotion());
    for (const part of this.parts) part.update(frame);
    const pings = this.pings.place(frame);
    this.minimap.update(frame, pings);
    this.layout.fit();
    this.labels.update(frame, pings, frame.markers.length + pings.length > 0 ? this.layout.boxes() : []);
  }
}
