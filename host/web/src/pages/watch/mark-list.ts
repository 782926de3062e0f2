import { button, el, fill, onChange, tinted } from '../common/dom.js';
import { playTime, type Mark } from './marks.js';
import type { Controls } from './replay.js';

/** Every mark in words, with the last one that has passed picked out. */
export class MarkList {
  private readonly list = el('ul');
  readonly element = el('section', 'marks', el('h2', 'eyebrow', 'What happened'), this.list);
  private marks: Mark[] = [];
  private readonly pickOut = onChange((current: number) => {
    [...this.list.children].forEach((row, index) => (row.ariaCurrent = String(index === current)));
  });

  constructor(private readonly change: (change: Partial<Controls>) => Promise<void>) {}

  showMarks(marks: Mark[]): void {
    this.marks = marks;
    const rows = marks.map(({ atS, text, color, incident, visit }) => {
      const row = button('', incident ? 'incident' : '', () => void this.change(visit));
      fill(row, el('span', 'dim', playTime(atS)), el('span', 'dot'), el('span', '', text));
      return tinted(color, el('li', '', row));
    });
    fill(this.list, ...rows);
  }

  update(atS: number): void {
    this.pickOut(this.marks.findLastIndex((mark) => mark.atS <= atS));
  }
}
