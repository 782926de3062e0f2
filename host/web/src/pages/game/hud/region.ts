/**
 * A region is a box of fixed size that clips what is in it, so no panel can cover one of another region. When its
 * panels need more height than it has, it sheds those that are marked as spare, and keeps the most important that fit.
 */

import { el } from '../../common/dom.js';

/** What a region can do without, the most important first. What is not marked is never shed. */
const SPARES = [
  'objective',
  'stick',
  'prompt',
  'headline',
  'clock',
  'placing',
  'health',
  'notice',
  'team',
  'heading',
  'slots',
  'subline',
  'meter',
  'caption',
  'weapon',
  'minimap',
  'leader',
  'abilities',
  'older line',
  'table',
  'seat',
  'hint',
] as const;

export type Spare = (typeof SPARES)[number];

/** Says how well a region can do without the element, or with null that it can't. */
export function spare<Target extends HTMLElement>(kind: Spare | null, element: Target): Target {
  if (kind === null) element.removeAttribute('data-spare');
  else if (element.dataset.spare !== kind) element.dataset.spare = kind;
  return element;
}

const rankOf = ({ dataset }: HTMLElement): number => SPARES.indexOf(dataset.spare as Spare);

export class Region {
  readonly element: HTMLElement;
  private fitted = '';

  constructor(name: string) {
    this.element = el('div', `region ${name}`);
  }

  /** Call after the panels have changed. It only measures, unless a size is new. */
  fit(): void {
    const spares = [...this.element.querySelectorAll<HTMLElement>('[data-spare]')];
    if (this.measure(spares) === this.fitted) return;
    this.element.classList.remove('cramped');
    for (const panel of spares) shed(panel, false);
    if (this.overflows()) {
      for (const panel of spares) shed(panel, true);
      for (const panel of spares.toSorted((a, b) => rankOf(a) - rankOf(b))) {
        shed(panel, false);
        shed(panel, this.overflows());
      }
    }
    // As a last resort, a mission's menu scrolls.
    this.element.classList.toggle('cramped', this.overflows());
    this.fitted = this.measure(spares);
  }

  private overflows(): boolean {
    return this.element.scrollHeight > this.element.clientHeight;
  }

  /** All that the choice of what to shed depends on. */
  private measure(spares: HTMLElement[]): string {
    const { clientWidth, clientHeight, scrollHeight, children } = this.element;
    const heights = [...children].map((child) => child.clientHeight);
    return [clientWidth, clientHeight, scrollHeight, ...heights, ...spares.map(rankOf)].join();
  }
}

function shed(panel: HTMLElement, isShed: boolean): void {
  panel.toggleAttribute('data-shed', isShed);
}
