/** What the built-in figures' batches and the models' crowds have in common. */

import * as THREE from 'three';

/** `hands` casts no shadows, and `mask` is each figure's silhouette in its main colour. */
export type Pass = 'world' | 'hands' | 'mask';

/** A figure glows a little even where it isn't meant to, which sets it off from the map at night. */
export const LEAST_GLOW_GLSL = '0.07';
/** What a figure gives off when it is hit. */
export const FLASH_GLSL = 'vec3(0.55, 0.06, 0.03)';

/** Takes `color` over to `main`, and keeps its light and dark. */
export const washGlsl = (color: string, main: string, share: string): string =>
  `mix(${color}, ${main} * (0.2 + 0.8 * sqrt(dot(${color}, vec3(0.3, 0.5, 0.2)))), ${share})`;

/** The room to make for `count` instances, so that buffers are seldom made anew. */
export const capacityFor = (count: number): number => Math.max(8, THREE.MathUtils.ceilPowerOfTwo(count));
