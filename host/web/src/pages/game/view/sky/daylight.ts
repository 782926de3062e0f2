/** What the sky and the light are like at an hour, and on the way from one sky to the next. */

import * as THREE from 'three';
import type { Sky } from '../../../../client/index.js';
import { clamp, TAU } from '../../../../client/math.js';

const { lerp, smoothstep } = THREE.MathUtils;

const COLORS = ['zenith', 'horizon', 'haze', 'cloud', 'light', 'above', 'below'] as const;

/** `haze` is round the sun. `light` is the sun's or the moon's, and `above` and `below` come from all round. */
type Tones<Tone> = Record<(typeof COLORS)[number], Tone> & { direct: number; ambient: number };

export interface Daylight extends Tones<THREE.Color> {
  /** Null for the sky of a mission that sets none. */
  hour: number | null;
  toSun: THREE.Vector3;
  fog: THREE.Color;
  fogNear: number;
  fogFar: number;
}

// prettier-ignore
const DAY: Tones<string> = { zenith: '#3f86d8', horizon: '#e6ddd0', haze: '#fff6e0', cloud: '#ffffff', light: '#ffeccf', above: '#d3e3ff', below: '#b5a690', direct: 2.1, ambient: 1.75 };

/** By the sine of the sun's height. Night is a film's night: blue, and bright enough to play in. */
// prettier-ignore
const TONES: [height: number, tones: Tones<string>][] = [
  [-0.3, { zenith: '#060b22', horizon: '#1c2a52', haze: '#1c2a52', cloud: '#2b3760', light: '#a9c1ff', above: '#8397d6', below: '#535c88', direct: 0.8, ambient: 1.2 }],
  [-0.1, { zenith: '#1c2559', horizon: '#7c5588', haze: '#e0705a', cloud: '#8a5f8f', light: '#c9aee0', above: '#a39fdc', below: '#7a6480', direct: 0.55, ambient: 1.45 }],
  [0.02, { zenith: '#3c529c', horizon: '#f0a07c', haze: '#ff9a45', cloud: '#ffb394', light: '#ff9b55', above: '#c4b8e6', below: '#a8837a', direct: 1.9, ambient: 1.6 }],
  [0.22, { zenith: '#4479c8', horizon: '#f7d0a2', haze: '#ffd382', cloud: '#ffe6cc', light: '#ffc98c', above: '#d2d6f7', below: '#b59c86', direct: 2.4, ambient: 1.7 }],
  [0.55, DAY],
];

const USUAL_SUN = new THREE.Vector3(0.55, 0.72, 0.42).normalize();
const USUAL_FOG_M = { near: 60, far: 380 };
/** How far the sun's path leans from straight overhead, so that walls are shaded at noon too. */
const LEAN = 0.5;

/** The sun rises at 6 towards +x, and sets at 18 towards -x. */
export function daylightOf(sky: Omit<Sky, 'fadeS'> | null): Daylight {
  const angle = (((sky?.hour ?? 0) - 6) / 24) * TAU;
  const height = Math.sin(angle);
  const onPath = new THREE.Vector3(Math.cos(angle), height * Math.cos(LEAN), height * Math.sin(LEAN));
  const tones = tonesAt(sky ? height : 1);
  if (sky?.color) recolor(tones, new THREE.Color(sky.color));
  const fogFar = sky?.fogDistance ?? USUAL_FOG_M.far;
  return {
    ...tones,
    hour: sky?.hour ?? null,
    toSun: sky ? onPath : USUAL_SUN.clone(),
    fog: sky?.fogColor ? new THREE.Color(sky.fogColor) : tones.horizon.clone(),
    fogNear: (fogFar * USUAL_FOG_M.near) / USUAL_FOG_M.far,
    fogFar,
  };
}

/** `share` of the way through a fade. The hours between are passed through, forwards and round midnight. */
export function fade(from: Daylight, to: Daylight, share: number): Daylight {
  if (share >= 1) return to;
  const blended = mix(from, to, share);
  if (from.hour === null || to.hour === null) return blended;
  const hour = (from.hour + ((to.hour - from.hour + 24) % 24) * share) % 24;
  const [now, start, end] = [plainAt(hour), plainAt(from.hour), plainAt(to.hour)];
  // What either end has besides its hour's own look fades straight across.
  const plain = mix(start, end, share);
  for (const name of [...COLORS, 'fog'] as const) {
    const { r, g, b } = now[name].add(blended[name]);
    const less = plain[name];
    now[name].setRGB(Math.max(0, r - less.r), Math.max(0, g - less.g), Math.max(0, b - less.b));
  }
  return { ...now, fogNear: blended.fogNear, fogFar: blended.fogFar };
}

/** From 0 by day to 1 at night. Lamps come on with it. */
export function darknessOf({ toSun }: Daylight): number {
  return 1 - smoothstep(toSun.y, -0.15, 0.25);
}

const plainAt = (hour: number) => daylightOf({ hour, color: null, fogDistance: null, fogColor: null });

function mix(from: Daylight, to: Daylight, share: number): Daylight {
  return {
    ...mixTones(from, to, share),
    hour: to.hour,
    toSun: from.toSun.clone().lerp(to.toSun, share).normalize(),
    fog: from.fog.clone().lerp(to.fog, share),
    fogNear: lerp(from.fogNear, to.fogNear, share),
    fogFar: lerp(from.fogFar, to.fogFar, share),
  };
}

function tonesAt(height: number): Tones<THREE.Color> {
  const [low, below] = TONES.findLast(([at]) => at <= height) ?? TONES[0] ?? [0, DAY];
  const [high, above] = TONES.find(([at]) => at > height) ?? [low, DAY];
  return mixTones(below, above, high > low ? clamp((height - low) / (high - low), 0, 1) : 0);
}

function mixTones(from: Tones<string | THREE.Color>, to: typeof from, share: number): Tones<THREE.Color> {
  const colors = COLORS.map((name) => [name, new THREE.Color(from[name]).lerp(new THREE.Color(to[name]), share)]);
  return {
    ...(Object.fromEntries(colors) as Record<(typeof COLORS)[number], THREE.Color>),
    direct: lerp(from.direct, to.direct, share),
    ambient: lerp(from.ambient, to.ambient, share),
  };
}

/** The mission's colour takes the sky over, and tinges the light. */
function recolor(tones: Tones<THREE.Color>, color: THREE.Color): void {
  tones.zenith.copy(color);
  tones.horizon.lerp(color, 0.7);
  tones.haze.lerp(color, 0.4);
  tones.cloud.lerp(color, 0.3);
  tones.above.lerp(color, 0.2);
}
