import { el, fill, type Child } from '../../common/dom.js';
import { Region } from './region.js';

type PanelName =
  | 'roster'
  | 'ballot'
  | 'tables'
  | 'condition'
  | 'stick'
  | 'banner'
  | 'gauges'
  | 'objectives'
  | 'headline'
  | 'notices'
  | 'cues'
  | 'subline'
  | 'captions'
  | 'choices'
  | 'abilities'
  | 'minimap'
  | 'menu'
  | 'legend'
  | 'buttons';

export type Panels = Partial<Record<PanelName, HTMLElement>>;

/** A panel, a row of panels, or the space that parts a region's top from its bottom. */
type Place = PanelName | PanelName[] | 'space';

const REGIONS = ['left', 'top', 'dock', 'right'] as const;

type Arrangement = Record<(typeof REGIONS)[number], Place[]>;

const LEFT: Place[] = ['roster', 'ballot', 'tables', 'space', ['stick', 'condition']];
const DOCK: Place[] = ['cues', 'space', 'subline', 'captions', 'choices', 'abilities'];

/** Which panels each region has, from the top down. `layout.css` has the regions' boxes. */
const ARRANGEMENTS = {
  wide: {
    left: LEFT,
    top: ['banner', 'gauges', 'objectives', 'headline', 'notices'],
    dock: DOCK,
    right: [['menu', 'minimap'], 'space', 'legend', 'buttons'],
  },
  low: {
    left: LEFT,
    top: ['banner', 'gauges', 'objectives', 'headline'],
    dock: DOCK,
    right: [['menu', 'minimap'], 'notices', 'space', 'legend', 'buttons'],
  },
  upright: {
    left: [],
    top: [['roster', 'minimap', 'menu'], 'banner', 'gauges', 'objectives', 'ballot', 'headline', 'notices', 'tables'],
    dock: [...DOCK, 'legend', 'condition', ['stick', 'buttons']],
    right: [],
  },
} satisfies Record<string, Arrangement>;

type Shape = keyof typeof ARRANGEMENTS;

function shapeOf(width: number, height: number): Shape {
  if (width < 640 && height > width) return 'upright';
  return width < 960 || height < 560 ? 'low' : 'wide';
}

/** Puts the panels into regions round the middle of the screen, which stays clear. */
export class HudLayout {
  readonly element: HTMLElement;
  private readonly regions = REGIONS.map((name) => ({ name, region: new Region(name) }));

  /** `behind` covers the whole screen, under the panels. */
  constructor(
    private readonly panels: Panels,
    behind: HTMLElement[],
  ) {
    this.element = el('div', 'hud', ...behind, ...this.regions.map(({ region }) => region.element));
    this.arrange();
    addEventListener('resize', () => this.arrange());
  }

  /** Call after the panels have changed. */
  fit(): void {
    for (const { region } of this.regions) region.fit();
  }

  /** What the panels cover. */
  boxes(): DOMRect[] {
    const boxes = Object.values(this.panels).map((panel) => panel.getBoundingClientRect());
    return boxes.filter(({ width, height }) => width > 0 && height > 0);
  }

  private arrange(): void {
    const shape = shapeOf(innerWidth, innerHeight);
    if (this.element.dataset.shape === shape) return;
    this.element.dataset.shape = shape;
    const arrangement: Arrangement = ARRANGEMENTS[shape];
    for (const { name, region } of this.regions) fill(region.element, ...arrangement[name].map((at) => this.child(at)));
  }

  private child(place: Place): Child {
    if (place === 'space') return el('div', 'space');
    return Array.isArray(place) ? el('div', 'row', ...place.map((name) => this.panels[name])) : this.panels[place];
  }
}
