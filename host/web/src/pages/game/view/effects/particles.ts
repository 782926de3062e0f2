/**
 * The effects that are made of particles.
 *
 * A particle has no state: how it looks is a function of its effect's seed, its number and its age. So a lasting effect
 * is in full flow for whoever joins late, and stands still in a paused replay.
 */

import * as THREE from 'three';
import type { Vec3 } from '../../../../client/index.js';
import { add, addScaled, TAU } from '../../../../client/math.js';
import type { Sprites } from './sprites.js';

const { cos, min, sin, sqrt } = Math;

export interface Particle {
  /** Where its effect was when it was born. */
  at: Vec3;
  size: number;
  /** The mission's, if it gave one. */
  color: THREE.Color | null;
  index: number;
  /** Of its life, from 0 to 1. */
  share: number;
  /** Whether its effect goes on and on. */
  lasts: boolean;
  /** From 0 to 1, and the same for the same `salt` all its life. */
  random: (salt: number) => number;
}

export interface Emitter {
  count: number;
  lifeS: number;
  /** Shown once, its particles are born within this time. */
  burstS: number;
  /** Kept going, it bursts again after this time, instead of flowing evenly. */
  everyS?: number;
  draw(sprites: Sprites, particle: Particle): void;
}

const color = (hex: string) => new THREE.Color(hex);
const [WHITE_HOT, FLAME, EMBER, SOOT] = [color('#fff3c0'), color('#ff8a1e'), color('#d8300c'), color('#35302e')];
const [SMOKE, SPARK, WATER, FOAM] = [color('#a9adb4'), color('#ffc857'), color('#8fd3ff'), color('#ffffff')];
const PAPERS = ['#ff4d6d', '#ffd23f', '#3ddc97', '#3fa7ff', '#c77dff', '#ffffff'].map(color);

const blend = (from: THREE.Color, to: THREE.Color, share: number) =>
  from.clone().lerp(to, THREE.MathUtils.clamp(share, 0, 1));
/** Fast at first, as what the air slows down. */
const slowing = (share: number, power = 3) => 1 - (1 - share) ** power;

/** A unit vector, whose y is at least `lowest`. */
function scatter({ random }: Particle, lowest = -1): Vec3 {
  const [y, angle] = [lowest + (1 - lowest) * random(1), TAU * random(2)];
  return [sqrt(1 - y * y) * cos(angle), y, sqrt(1 - y * y) * sin(angle)];
}

/** A bright streak that flies out about `reach` and falls. */
function spark(sprites: Sprites, particle: Particle, reach: number, tone: THREE.Color): void {
  const { at, share, random } = particle;
  const [way, far] = [scatter(particle, -0.3), reach * (0.6 + 0.8 * random(3))];
  const place = (share: number) => add(addScaled(at, way, far * slowing(share, 2)), [0, -0.6 * reach * share ** 2, 0]);
  const radius = 0.045 * sqrt(reach) * (1 - 0.6 * share);
  const to = place(Math.max(0, share - 0.18));
  sprites.add({ form: 'streak', at: place(share), to, radius, color: tone, alpha: 3 * (1 - share), glow: 0.35 });
}

/** A ring that spreads over the ground. */
function wave(sprites: Sprites, { at, size, share }: Particle, color: THREE.Color, glow: number): void {
  const radius = 1.3 * size * slowing(share);
  sprites.add({ form: 'ring', at: add(at, [0, 0.05, 0]), radius, color, alpha: 0.9 * (1 - share), glow });
}

/** A puff that bursts out white hot, and cools to soot as it rises. */
function fireball(sprites: Sprites, particle: Particle, flame: THREE.Color): void {
  const { at, size, share, random } = particle;
  const cooled = share * (1.8 + 1.6 * random(4));
  const middle = addScaled(at, scatter(particle, -0.3), 0.65 * size * sqrt(random(3)) * slowing(share, 8));
  sprites.add({
    form: 'puff',
    at: add(middle, [0, 0.6 * size * share ** 2, 0]),
    radius: size * (0.15 + 0.33 * slowing(share, 8)),
    color: cooled < 0.3 ? blend(WHITE_HOT, flame, cooled / 0.3) : blend(flame, SOOT, slowing(min(1, cooled - 0.3))),
    alpha: 1.5 * (1 - share) ** 1.5,
    glow: Math.max(0, 0.3 * (1 - cooled)),
    spin: TAU * random(5) + share,
  });
}

export const EMITTERS = {
  /** The first two are the flash and the shock wave, then come the fireball's puffs, and the rest are embers. */
  explosion: {
    count: 36,
    lifeS: 1.3,
    burstS: 0,
    everyS: 1.5,
    draw(sprites, particle) {
      const { at, size, index, share } = particle;
      const flame = particle.color ?? FLAME;
      if (index === 0) sprites.halo(add(at, [0, 0.3 * size, 0]), 1.4 * size, WHITE_HOT, 1 - 5 * share);
      else if (index === 1) wave(sprites, { ...particle, share: min(1, 3 * share) }, WHITE_HOT, 0.5);
      else if (index < 20) fireball(sprites, particle, flame);
      else spark(sprites, { ...particle, share: min(1, 1.8 * share) }, 1.3 * size, flame);
    },
  },
  smoke: {
    count: 14,
    lifeS: 2.2,
    burstS: 0.15,
    draw(sprites, particle) {
      const { at, size, share, lasts, random } = particle;
      // A column if it lasts, and otherwise a cloud.
      const [spread, rise] = lasts ? [0.7 * share, 4] : [0.8 * slowing(share, 8), 1];
      sprites.add({
        form: 'puff',
        at: add(addScaled(at, scatter(particle), size * spread), [0, rise * size * share, 0]),
        radius: size * (0.35 + 0.55 * slowing(share, lasts ? 1.5 : 5)),
        color: (particle.color ?? SMOKE).clone().multiplyScalar(0.75 + 0.3 * random(3)),
        alpha: 0.85 * min(1, 20 * share + 0.2) * (1 - share),
        glow: 0,
        spin: TAU * random(4) + share,
      });
    },
  },
  fire: {
    count: 20,
    lifeS: 0.8,
    burstS: 0.5,
    draw(sprites, particle) {
      const { at, size, index, share, random } = particle;
      const flame = particle.color ?? FLAME;
      if (index % 10 === 0) sprites.halo(add(at, [0, 0.5 * size, 0]), 2.2 * size, flame, 0.35 * sin(Math.PI * share));
      const [x, , z] = scatter(particle);
      const tip = particle.color?.clone().multiplyScalar(0.5) ?? EMBER;
      sprites.add({
        form: 'puff',
        at: addScaled(at, [0.6 * x * (1 - share), (1.4 + random(3)) * share ** 1.3, 0.6 * z * (1 - share)], size),
        radius: 0.6 * size * min(1, 0.5 + 4 * share) * (1 - 0.85 * share),
        color: share < 0.3 ? blend(WHITE_HOT, flame, 0.5 + share / 0.6) : blend(flame, tip, (share - 0.3) / 0.5),
        alpha: min(0.85, 8 * share, 3 * (1 - share)),
        glow: 0.3,
        spin: TAU * random(4),
      });
    },
  },
  sparks: {
    count: 16,
    lifeS: 0.5,
    burstS: 0.04,
    draw(sprites, particle) {
      const { at, size, index, share } = particle;
      const tone = particle.color ?? SPARK;
      if (index % 8 === 0) sprites.halo(at, 0.6 * size, tone, 0.7 * (1 - 2.5 * share));
      spark(sprites, particle, 1.3 * size, tone);
    },
  },
  confetti: {
    count: 110,
    lifeS: 3,
    burstS: 0.12,
    draw(sprites, particle) {
      const { at, size, index, share, random } = particle;
      const thrown = addScaled(at, scatter(particle, 0), size * (0.3 + 0.8 * random(3)) * slowing(share, 9));
      const flutter = 14 * share + TAU * random(4);
      // A third stay white, or one colour would be a blur.
      const own = particle.color && (index % 3 === 0 ? FOAM : particle.color);
      sprites.add({
        form: 'flake',
        at: addScaled(
          thrown,
          [0.03 * sin(flutter), -(0.5 + 0.4 * random(5)) * share ** 1.5, 0.03 * cos(flutter)],
          size,
        ),
        radius: 0.05 * size ** 0.6,
        color: own ?? PAPERS[index % PAPERS.length] ?? FOAM,
        alpha: 5 * (1 - share),
        glow: 0.05,
        spin: 2 * flutter,
      });
    },
  },
  splash: {
    count: 30,
    lifeS: 0.9,
    burstS: 0.12,
    draw(sprites, particle) {
      const { at, size, index, share, random } = particle;
      const tone = blend(particle.color ?? WATER, FOAM, 0.8 * random(4));
      if (index % 15 === 0) wave(sprites, particle, tone, 0);
      const [x, y, z] = scatter(particle, 0.3);
      sprites.add({
        form: 'puff',
        at: addScaled(at, [x * share, 6 * y * share * (1 - share), z * share], size),
        radius: size * (0.08 + 0.12 * random(3)) * (1 - 0.5 * share),
        color: tone,
        alpha: min(0.9, 4 * (1 - share)),
        glow: 0,
      });
    },
  },
} satisfies Record<string, Emitter>;
