import type { Backend } from '../tool/backend.js';
import { LogPanel, type LogLine } from '../tool/log-panel.js';

const POLL_MS = 500;
/** The server rounds a seek to its milliseconds. */
const SAME_TIME_S = 0.002;

/** The answer of `GET /replay/log`. */
interface LogPart {
  lines: LogLine[];
  done: boolean;
  /** The mission logged more than the server keeps. */
  cut: boolean;
}

/** The whole run's log. It marks the lines that the playhead has passed, and a click or an arrow key seeks to one. */
export class ReplayLog {
  private readonly panel = new LogPanel();
  readonly element = this.panel.element;
  /** The last line that has passed, or -1. */
  private current = -1;
  private soughtByKey = false;

  constructor(private readonly seek: (atS: number) => void) {
    this.panel.list.addEventListener('click', (event) => this.click(event));
    this.panel.list.addEventListener('keydown', (event) => this.keyDown(event));
  }

  /** The server finds the lines by playing the run through, so they come bit by bit. */
  load(backend: Backend): void {
    const { panel } = this;
    let isDone = false;
    const ask = async () => {
      const part = await backend.call<LogPart>('GET', `replay/log?from=${panel.lines.length}`);
      if (!part) return;
      const lines = [...panel.lines, ...part.lines];
      panel.show(lines, noteOn(part, lines.length));
      isDone = part.done;
    };
    void backend.poll(POLL_MS, ask, () => isDone);
  }

  update(atS: number): void {
    const rows = this.panel.list.children;
    const [before, current] = [this.current, this.panel.lines.findLastIndex((line) => line.atS <= atS + SAME_TIME_S)];
    if (current === before) return;
    this.current = current;
    for (let row = Math.min(before, current) + 1; row <= Math.max(before, current); row++) {
      rows[row]?.classList.toggle('past', row <= current);
    }
    rows[before]?.removeAttribute('aria-current');
    rows[current]?.setAttribute('aria-current', 'true');
    this.scrollTo(rows[Math.max(0, current)] as HTMLElement);
  }

  /** The lines stay put under a mouse, so that one can be read and clicked while the replay plays. */
  private scrollTo(row: HTMLElement): void {
    const { list } = this.panel;
    const isPointedAt = matchMedia('(hover: hover)').matches && list.matches(':hover') && !this.soughtByKey;
    this.soughtByKey = false;
    if (!isPointedAt) list.scrollTop = row.offsetTop - Math.max(0, list.clientHeight - row.offsetHeight) / 2;
  }

  private click({ target }: MouseEvent): void {
    const { list, lines } = this.panel;
    const line = lines[[...list.children].findIndex((row) => row.contains(target as Node))];
    // A drag that selects text ends in a click too.
    if (line && getSelection()?.isCollapsed !== false) this.seek(line.atS);
  }

  private keyDown(event: KeyboardEvent): void {
    if (event.code !== 'ArrowUp' && event.code !== 'ArrowDown') return;
    event.preventDefault();
    const { lines } = this.panel;
    const nowS = lines[this.current]?.atS ?? 0;
    const line = event.code === 'ArrowDown' ? lines[this.current + 1] : lines.findLast(({ atS }) => atS < nowS);
    this.soughtByKey = line !== undefined;
    if (line) this.seek(line.atS);
  }
}

function noteOn({ done, cut }: LogPart, count: number): string {
  if (cut) return `Only the first ${count.toLocaleString('en')} lines are shown.`;
  if (!done) return 'Reading the log…';
  return count === 0 ? 'The mission logged nothing.' : '';
}
