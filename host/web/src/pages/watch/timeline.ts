import { button, el, fill, setText, tinted } from '../common/dom.js';
import { playTime, type Mark } from './marks.js';
import type { Controls, Status } from './replay.js';

/** The slider to seek with, the marks above it, and the time. */
export class Timeline {
  private readonly slider = Object.assign(el('input'), { type: 'range', step: 'any', ariaLabel: 'Time' });
  private readonly pins = el('div', 'pins');
  private readonly time = el('span', 'position');
  readonly element = el('div', 'timeline', el('div', 'track', this.pins, this.slider), this.time);
  private dragging = false;

  constructor(private readonly change: (change: Partial<Controls>) => Promise<void>) {
    this.slider.addEventListener('input', () => {
      this.dragging = true;
      this.showTime();
    });
    // Not while it is dragged: each step back plays the run again from its start.
    this.slider.addEventListener('change', () => {
      void change({ atS: this.slider.valueAsNumber }).then(() => (this.dragging = false));
    });
    // A drag that ends where it began is no change.
    this.slider.addEventListener('pointerup', () => void change({}).then(() => (this.dragging = false)));
  }

  showMarks(marks: Mark[], durationS: number): void {
    const pins = marks.map(({ atS, text, color, incident, visit }) => {
      const pin = button('', incident ? 'pin incident' : 'pin', () => void this.change(visit));
      pin.title = `${playTime(atS)} ${text}`;
      pin.style.left = `${(100 * atS) / (durationS || 1)}%`;
      // The list has the same marks, for a keyboard.
      pin.tabIndex = -1;
      return tinted(color, pin);
    });
    fill(this.pins, ...pins);
  }

  update({ atS, durationS }: Status): void {
    if (this.dragging) return;
    this.slider.max = String(durationS);
    this.slider.valueAsNumber = atS;
    this.showTime();
  }

  private showTime(): void {
    const words = `${playTime(this.slider.valueAsNumber)} / ${playTime(Number(this.slider.max))}`;
    setText(this.time, words);
    this.slider.ariaValueText = words;
  }
}
