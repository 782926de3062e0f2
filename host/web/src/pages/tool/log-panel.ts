import { el, setText } from '../common/dom.js';
import { exactTime } from './time.js';

export interface LogLine {
  atS: number;
  text: string;
}

/** The mission's log, a row to a line. */
export class LogPanel {
  readonly list = Object.assign(el('ol'), { tabIndex: 0, ariaLabel: 'Mission log' });
  private readonly note = el('p', 'dim');
  readonly element = el('section', 'log', el('h2', 'eyebrow', 'Mission log'), this.list, this.note);
  private shown: readonly LogLine[] = [];

  get lines(): readonly LogLine[] {
    return this.shown;
  }

  /** The rows before the first difference stay, and with them what the reader has selected. */
  show(lines: readonly LogLine[], note: string): void {
    const changed = this.shown.findIndex(({ atS, text }, row) => atS !== lines[row]?.atS || text !== lines[row].text);
    const kept = changed < 0 ? this.shown.length : changed;
    for (let rows = this.shown.length; rows > kept; rows--) this.list.lastElementChild?.remove();
    for (const { atS, text } of lines.slice(kept)) {
      this.list.append(el('li', '', el('time', '', exactTime(atS)), el('span', '', text)));
    }
    this.shown = lines;
    setText(this.note, note);
  }
}
