/** The pieces that the built-in person is made of. */

import { bar, block, shade, type Piece } from './figure.js';

const HAIRS = ['#2b2019', '#6b4423', '#c9a15a', '#1a1a1f', '#8d8d92'];
export const GEAR = '#262b35';

export interface Outfit {
  height: number;
  color: string;
  holds: 'gun' | 'club' | null;
  hostile: boolean;
  /** Picks skin and hair. */
  variant: number;
}

export function chest({ color, holds, hostile }: Outfit): Piece[] {
  const pieces = [
    block([0.46, 0.58, 0.27], [0, 0.3, 0], color, 0.08),
    block([0.43, 0.1, 0.26], [0, 0.02, 0], GEAR, 0.03),
  ];
  if (!holds) return pieces;
  return [
    ...pieces,
    block([0.34, 0.3, 0.08], [0, 0.33, -0.14], hostile ? GEAR : shade(color, 0.4), 0.03),
    block([0.3, 0.34, 0.14], [0, 0.34, 0.18], hostile ? GEAR : shade(color, 0.4), 0.05),
    block([0.22, 0.04, 0.02], [0, 0.4, 0.252], '#f4f4f4'),
  ];
}

export function head({ color, holds, hostile, variant }: Outfit, skin: string): Piece[] {
  const armed = holds !== null;
  const hair = HAIRS[variant % HAIRS.length] ?? GEAR;
  const face = block([0.24, 0.28, 0.25], [0, 0.73, 0], hostile ? GEAR : skin, 0.07);
  const cap = block([0.28, 0.17, 0.29], [0, 0.81, 0.015], armed && !hostile ? color : hostile ? GEAR : hair, 0.07);
  const eyes = armed
    ? [block([0.22, 0.06, 0.04], [0, 0.745, -0.12], hostile ? '#ff4b3e' : '#12161d')]
    : [-1, 1].map((side) => block([0.035, 0.035, 0.02], [side * 0.055, 0.72, -0.122], '#12161d'));
  return [face, cap, ...eyes];
}

export function armsWithGun(color: string, skin: string): Piece[] {
  return [
    bar([0.28, 0, 0], [0.32, -0.2, -0.14], 0.13, color),
    bar([0.32, -0.2, -0.14], [0.16, -0.12, -0.36], 0.1, skin),
    bar([-0.28, 0, 0], [-0.18, -0.17, -0.28], 0.13, color),
    bar([-0.18, -0.17, -0.28], [0.1, -0.08, -0.54], 0.1, skin),
    block([0.07, 0.12, 0.58], [0.14, -0.02, -0.42], '#1b1e25'),
    block([0.05, 0.18, 0.08], [0.14, -0.14, -0.47], '#3a404d'),
    block([0.035, 0.035, 0.26], [0.14, 0, -0.82], '#555c6b'),
  ];
}

export const club = (): Piece => bar([0, -0.52, -0.02], [0, -0.62, -0.75], 0.07, '#1b1e25');

export function freeArm(color: string, skin: string): Piece[] {
  return [block([0.13, 0.34, 0.15], [0, -0.12, 0], color, 0.04), bar([0, -0.28, 0], [0, -0.5, -0.1], 0.1, skin)];
}
