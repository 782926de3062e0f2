import { el, withRole } from '../../common/dom.js';

/** A bar that fills from the left. */
export class Gauge {
  private readonly level = el('div');
  readonly element = el('div', 'bar', this.level);

  constructor(role: 'meter' | 'progressbar') {
    withRole(role, this.element);
  }

  /** `share` is from 0 to 1, and `label` is for screen readers. */
  set(share: number, label: string): void {
    const percent = String(Math.round(share * 100));
    this.level.style.scale = `${share.toFixed(3)} 1`;
    if (this.element.ariaValueNow !== percent) this.element.ariaValueNow = percent;
    if (this.element.ariaLabel !== label) this.element.ariaLabel = label;
  }
}
