import { LogPanel } from '../tool/log-panel.js';
import type { Status } from './status.js';

/** Scroll positions are fractional. */
const AT_END_PIXELS = 4;

/** The log of the run in play. It follows the newest line, unless the reader has scrolled up. */
export class LiveLog {
  private readonly panel = new LogPanel();
  readonly element = this.panel.element;
  private following = true;

  constructor() {
    const { list } = this.panel;
    list.addEventListener('scroll', () => {
      this.following = list.scrollHeight - list.scrollTop - list.clientHeight < AT_END_PIXELS;
    });
  }

  update({ log }: Status): void {
    const { list } = this.panel;
    const last = list.lastElementChild;
    this.panel.show(log, log.length === 0 ? 'The mission has logged nothing yet.' : '');
    this.following ||= log.length === 0;
    if (this.following && list.lastElementChild !== last) list.scrollTop = list.scrollHeight;
  }
}
