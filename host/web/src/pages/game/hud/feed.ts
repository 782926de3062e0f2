import { el, withRole } from '../../common/dom.js';
import { spare, type Spare } from './region.js';

const FADE_MS = 250;

export interface FeedRules {
  most: number;
  /** How well a region can do without the newest line. */
  kind: Spare;
}

/** Lines that come and go by themselves, the newest first. */
export class Feed {
  readonly element: HTMLElement;

  constructor(
    className: string,
    private readonly rules: FeedRules,
  ) {
    this.element = withRole('log', el('div', `feed ${className}`));
  }

  /** A line takes the place of an earlier one about the same `topic`. */
  add(line: HTMLElement, topic: string, forMs: number): void {
    for (const old of this.element.querySelectorAll<HTMLElement>(':scope > *')) {
      if (old.dataset.topic === topic) old.remove();
      else spare('older line', old);
    }
    line.dataset.topic = topic;
    this.element.prepend(spare(this.rules.kind, line));
    if (this.element.childElementCount > this.rules.most) this.element.lastElementChild?.remove();
    line.animate({ opacity: 0 }, { delay: forMs - FADE_MS, duration: FADE_MS }).onfinish = () => line.remove();
  }
}
