import { el, onChange, setText } from '../common/dom.js';

/** Scroll positions are fractional. */
const AT_END_PIXELS = 4;

/** The mission's log. It follows the newest line, unless the reader has scrolled up. */
export class LogPanel {
  private readonly text = Object.assign(el('pre'), { tabIndex: 0 });
  readonly element = el('section', 'log', el('h2', 'eyebrow', 'Mission log'), this.text);
  private following = true;

  readonly show = onChange((lines: string[]) => {
    setText(this.text, lines.join('\n') || 'The mission has logged nothing yet.');
    this.text.classList.toggle('dim', lines.length === 0);
    if (this.following) this.text.scrollTop = this.text.scrollHeight;
  });

  constructor() {
    this.text.addEventListener('scroll', () => {
      const { scrollHeight, scrollTop, clientHeight } = this.text;
      this.following = scrollHeight - scrollTop - clientHeight < AT_END_PIXELS;
    });
  }
}
