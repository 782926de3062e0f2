/** How a sound at a place comes across to the listener. */

import type { Vec3 } from '../../../client/index.js';
import { dot, forwardOf, length, rightOf, sub } from '../../../client/math.js';
import type { Caption } from './caption.js';

export interface Listener {
  position: Vec3;
  yaw: number;
}

export interface Heard {
  /** 1 close by, and 0 from its reach on. */
  gain: number;
  /** From -1, left, to 1. */
  pan: number;
  /** From 0 to 1: what is far off or behind loses its treble. */
  dullness: number;
  side: Caption['side'];
}

export const EVERYWHERE: Heard = { gain: 1, pan: 0, dullness: 0, side: null };
export const UNHEARD: Heard = { ...EVERYWHERE, gain: 0 };

/** Within this, a sound is at its loudest and has less and less of a direction. */
const CLOSE_M = 2.5;
/** A sound is half as loud at about this share of its reach. */
const HALVING_SHARE = 0.22;
/** Wholly in one ear is unpleasant in headphones. */
const WIDEST_PAN = 0.8;
/** Radians from straight ahead. */
const IN_VIEW = 0.7;
const BEHIND = 2.36;
const DULLNESS_BEHIND = 0.3;

export function hear({ position, yaw }: Listener, place: Vec3, reach: number): Heard {
  const offset = sub(place, position);
  const distance = length(offset);
  const right = dot(offset, rightOf(yaw));
  const ahead = dot(offset, forwardOf(yaw));
  const farness = Math.min(1, distance / reach);
  const spreading = 1 / (1 + Math.max(0, distance - CLOSE_M) / (reach * HALVING_SHARE));
  const across = Math.max(distance, CLOSE_M);
  return {
    gain: spreading * (1 - farness ** 3),
    pan: (WIDEST_PAN * right) / across,
    dullness: Math.min(1, farness + (DULLNESS_BEHIND * Math.max(0, -ahead)) / across),
    side: sideOf(right, ahead),
  };
}

function sideOf(right: number, ahead: number): Caption['side'] {
  const angle = Math.abs(Math.atan2(right, ahead));
  if (angle < IN_VIEW || Math.hypot(right, ahead) < CLOSE_M) return null;
  if (angle > BEHIND) return 'behind';
  return right > 0 ? 'right' : 'left';
}
