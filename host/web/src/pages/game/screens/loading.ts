import type { Client } from '../../../client/index.js';
import { el, link, setText } from '../../common/dom.js';

/** The progress bar that shows until the seat is taken. */
export function loadingScreen(client: Client): HTMLElement[] {
  const bar = Object.assign(el('progress'), { ariaLabel: 'Loading the map' });
  const line = el('p', 'dim', 'Finding your game…');
  const wayOut = Object.assign(el('div', 'actions', link('Back to the lobby', 'button', './')), { hidden: true });
  const size = (bytes: number) => (bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`);
  client.on('progress', ({ loadedBytes, totalBytes }) => {
    Object.assign(bar, { max: totalBytes, value: loadedBytes });
    setText(line, loadedBytes < totalBytes ? `${size(loadedBytes)} of ${size(totalBytes)}` : 'Building the map…');
  });
  client.on('status', (status) => {
    if (status.is !== 'reconnecting') return;
    bar.removeAttribute('value');
    const problem = status.cause?.message ?? 'The game server cannot be reached.';
    setText(line, `${problem} Keep this page open, and you join as soon as it answers.`);
    wayOut.hidden = false;
  });
  return [el('h1', '', 'Loading'), bar, line, wayOut];
}
