import type { Client } from '../../../client/index.js';
import { el, setText } from '../../common/dom.js';

/** The progress bar that shows until the seat is taken. */
export function loadingScreen(client: Client): HTMLElement[] {
  const bar = Object.assign(el('progress'), { ariaLabel: 'Loading the map' });
  const line = el('p', 'dim', 'Finding your game…');
  const size = (bytes: number) => (bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`);
  client.on('progress', ({ loadedBytes, totalBytes }) => {
    Object.assign(bar, { max: totalBytes, value: loadedBytes });
    setText(line, loadedBytes < totalBytes ? `${size(loadedBytes)} of ${size(totalBytes)}` : 'Building the map…');
  });
  return [el('h1', '', 'Loading'), bar, line];
}
