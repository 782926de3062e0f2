import { el } from '../common/dom.js';
import type { Layer } from '../common/embedding.js';
import type { GameFrame } from '../tool/game-frame.js';

const LABELS: [Layer, string][] = [
  ['zones', 'Zones'],
  ['colliders', 'Colliders'],
  ['mesh', 'Navigation mesh'],
  ['paths', 'Paths'],
  ['cones', 'Cones of sight'],
];

/** Chooses what the game draws over its world. */
export function layerToggles(game: GameFrame): HTMLElement {
  const toggles = LABELS.map(([layer, label]) => {
    const box = Object.assign(el('input'), { type: 'checkbox' });
    box.addEventListener('change', () => game.ask({ [layer]: box.checked ? 'on' : 'off' }));
    // After a click, Space should jump and not tick the box again. Someone who came by Tab keeps their place.
    box.addEventListener('click', () => {
      if (!box.matches(':focus-visible')) game.focus();
    });
    return el('label', '', box, label);
  });
  return el('section', '', el('h2', 'eyebrow', 'Draw'), el('div', 'layers', ...toggles));
}
