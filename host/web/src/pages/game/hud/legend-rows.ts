import { el } from '../../common/dom.js';
import type { Legend } from '../input/legend.js';

export function legendRows(rows: Legend): HTMLElement[] {
  return rows.map(([control, meaning]) => el('li', '', el('kbd', '', control), meaning));
}
