/** A mission has no picture, so its cover is a little isometric scene that is made up from its id and its mode. */

import type { MissionInfo } from '../../client/index.js';
import { hashOf } from './parts.js';

const CELLS = 7;
/** In the picture's units: half of a cell's width, and the height of one storey. */
const HALF_CELL = 19;
const STOREY = 11;
const BLOCK_SHARE = 0.4;
/** From green round to orange. Darkened, the yellows between them look like mud. */
const HUES = { from: 140, span: 230 };
const FIGURE_COLORS = { coop: ['#ffffff'], level: ['#ffc24b', '#ffffff'], versus: ['#ff9440', '#6cb8ff'] };
/** Near the middle, which is kept free of blocks. */
const FIGURE_CELLS = ['2,5', '5,2', '3,4', '4,3'];

type Point = [x: number, y: number, storeys: number];

export function coverOf({ id, mode }: MissionInfo): SVGElement {
  const random = (...of: (string | number)[]) => (hashOf(`${of.join()} ${id} cover`) % 1000) / 1000;
  const hue = Math.round(HUES.from + HUES.span * random('sky'));
  const cover = shape('svg', { viewBox: '-160 -22 320 130', preserveAspectRatio: 'xMidYMid slice', class: 'cover' });
  cover.ariaHidden = 'true';
  cover.style.background = `linear-gradient(160deg, hsl(${hue + 35} 70% 58%), hsl(${hue} 60% 26%))`;
  cover.append(shape('circle', { cx: random('sun') < 0.5 ? -108 : 108, cy: 12, r: 13, fill: '#fff6d8', opacity: 0.8 }));
  cover.append(...box([0, 0, -1], CELLS, 1, `${hue} 32%`, 30));
  // From the back to the front, so that what is nearer covers what is behind it.
  for (let x = 0; x < CELLS; x++) {
    for (let y = 0; y < CELLS; y++) {
      const figure = FIGURE_CELLS.indexOf(`${x},${y}`);
      const colors = FIGURE_COLORS[mode];
      if (figure >= 0) cover.append(...person([x + 0.5, y + 0.5, 0], colors[figure % colors.length] ?? ''));
      else if (Math.min(x, y) < 2 && random(x, y) < BLOCK_SHARE) {
        const storeys = 0.6 + 2.4 * random('height', x, y);
        const color = `${hue + 50 * random('tint', x, y)} 55%`;
        cover.append(...box([x + 0.1, y + 0.1, 0], 0.8, storeys, color, 68));
      }
    }
  }
  return cover;
}

function project([x, y, storeys]: Point): [number, number] {
  return [(x - y) * HALF_CELL, ((x + y) * HALF_CELL) / 2 - storeys * STOREY];
}

/** Its three faces that show, lit from above. */
function box(
  [x, y, base]: Point,
  size: number,
  storeys: number,
  hueAndSaturation: string,
  light: number,
): SVGElement[] {
  const [right, front, top] = [x + size, y + size, base + storeys];
  const face = (shade: number, ...corners: Point[]) =>
    shape('polygon', { points: corners.map(project).join(' '), fill: `hsl(${hueAndSaturation} ${light * shade}%)` });
  return [
    face(1, [x, y, top], [right, y, top], [right, front, top], [x, front, top]),
    face(0.75, [x, front, top], [right, front, top], [right, front, base], [x, front, base]),
    face(0.55, [right, y, top], [right, front, top], [right, front, base], [right, y, base]),
  ];
}

function person(feet: Point, fill: string): SVGElement[] {
  const [x, y] = project(feet);
  return [
    shape('ellipse', { cx: x, cy: y, rx: 7, ry: 3, fill: '#0005' }),
    shape('rect', { x: x - 4, y: y - 14, width: 8, height: 14, rx: 4, fill }),
    shape('circle', { cx: x, cy: y - 18.5, r: 3.8, fill }),
  ];
}

function shape(tag: string, attributes: Record<string, string | number>): SVGElement {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}
