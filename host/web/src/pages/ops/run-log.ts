import { el, onChange, setText } from '../common/dom.js';
import { counted } from '../common/words.js';
import type { MissionLog } from './wire.js';

/** What a run's mission has logged. It is hidden until the first `show`. */
export function runLog(): { element: HTMLElement; show: (log: MissionLog) => void } {
  const summary = el('summary');
  // With the focus, the keyboard can scroll it.
  const text = Object.assign(el('pre'), { tabIndex: 0 });
  const element = Object.assign(el('details', 'run-log', summary, text), { hidden: true });
  const show = onChange(({ lines, dropped }: MissionLog) => {
    const lost = dropped > 0 ? `, after ${counted(dropped, 'line')} not kept` : '';
    const shown = lines.map(({ atS, text }) => `${atS.toFixed(2).padStart(7)} s  ${text}`);
    setText(summary, `Log: ${counted(lines.length, 'line')}${lost}`);
    setText(text, shown.join('\n') || 'Nothing. A server sends the log every minute, and with the result.');
    element.hidden = false;
  });
  return { element, show };
}
