/** The grids that the numbers of a state are sent on. */

import { perAxis, type Vec3 } from '../math.js';
import type { BitReader } from './bit-reader.js';

export const STEPS_PER_METRE = 128;
export const STEPS_PER_TURN = 4096;
/** Of velocity, yaw rate, steering and the progress of a use. */
export const STEPS_PER_UNIT = 64;

export const readPoint = (reader: BitReader): Vec3 => perAxis(() => reader.signed() / STEPS_PER_METRE);

/** Adds a signed number to each of `steps`. Sums wrap at 32 bits. */
export const readAdded = (reader: BitReader, steps: Vec3): Vec3 => perAxis((i) => (steps[i] + reader.signed()) | 0);
