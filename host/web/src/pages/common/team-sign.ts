import { el, tinted } from './dom.js';

/** The shapes in `base.css`. */
const SHAPES = 8;

/** A shape of the team's own in its colour, for those who can't tell the colours apart. */
export function teamSign(team: number, color: string): HTMLElement {
  return showTeam(el('span', 'dot'), team, color);
}

export function showTeam(sign: HTMLElement, team: number, color: string): HTMLElement {
  const shape = String(team % SHAPES);
  if (sign.dataset.shape !== shape) sign.dataset.shape = shape;
  return tinted(color, sign);
}
