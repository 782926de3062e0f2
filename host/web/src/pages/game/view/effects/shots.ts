/** What a weapon leaves in the air. */

import * as THREE from 'three';
import type { Vec3 } from '../../../../client/index.js';
import { add, addScaled, distance, normalize, quatOf, rotate, sub } from '../../../../client/math.js';
import type { Passing } from './effects.js';

const FLASH = new THREE.Color('#ffd98a');
const AIR = new THREE.Color('#ffffff');
const TRACER_SPEED = 170;
const TRACER_LENGTH_M = 7;
const SWING = { seconds: 0.2, bands: 10 };

export function muzzleFlash(muzzle: Vec3, target: Vec3): Passing {
  const tip = addScaled(muzzle, normalize(sub(target, muzzle)), 0.5);
  return {
    lifeS: 0.05,
    draw(sprites) {
      sprites.add({ form: 'streak', at: muzzle, to: tip, radius: 0.1, color: FLASH, alpha: 1, glow: 0.5 });
      sprites.halo(muzzle, 0.25, FLASH, 0.9);
    },
  };
}

export function tracer(from: Vec3, to: Vec3, color: THREE.Color): Passing {
  const [reach, way] = [distance(from, to), normalize(sub(to, from))];
  const along = (metres: number) => addScaled(from, way, Math.min(reach, metres));
  return {
    lifeS: Math.max(0.05, reach / TRACER_SPEED),
    draw(sprites, age) {
      const tail = Math.min(age * TRACER_SPEED, reach * 0.8);
      const ends = { at: along(tail), to: along(tail + TRACER_LENGTH_M) };
      // It widens as it goes, to stay in sight.
      sprites.add({ form: 'streak', ...ends, radius: 0.04 + tail * 0.003, color, alpha: 1, glow: 0.3 });
    },
  };
}

/** A curve through the air, from right to left, that is `arc` radians wide. */
export function swing(eye: Vec3, target: Vec3, arc: number, range: number): Passing {
  const ahead = normalize(sub(target, eye));
  const point = (share: number) => {
    const way = rotate(quatOf([(share - 0.5) * arc, 0, 0]), ahead);
    return addScaled(add(eye, [0, -0.6 * share, 0]), way, 0.8 * range);
  };
  return {
    lifeS: SWING.seconds,
    draw(sprites, age) {
      for (let band = 0; band < SWING.bands; band++) {
        const share = band / SWING.bands;
        // Each swells as the blow passes it.
        const swell = Math.max(0.1, 1 - 1.5 * Math.abs(age / SWING.seconds - share));
        const ends = { at: point(share), to: point(share + 1 / SWING.bands) };
        sprites.add({ form: 'band', ...ends, radius: 0.09 * swell, color: AIR, alpha: 0.8 * swell, glow: 0.2 });
      }
    },
  };
}
