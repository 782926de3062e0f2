import * as THREE from 'three';
import type { EffectName, Vec3 } from '../../../../client/index.js';
import { clamp, distance, TAU } from '../../../../client/math.js';
import { noise } from '../noise.js';
import { EMITTERS, type Emitter } from './particles.js';
import type { Sprites } from './sprites.js';
import { Track } from './track.js';

/** How long those that have no particles last, when they are shown once. */
const ONCE_S = { glow: 1, beam: 0.4, trail: 1.5 };
const LIGHTS = {
  glow: new THREE.Color('#ffe9a8'),
  beam: new THREE.Color('#7fe3ff'),
  trail: new THREE.Color('#ffffff'),
};
const PULSES_PER_SECOND = 0.9;
const TRAIL = { seconds: 0.6, bands: 14 };

const isEmitted = (name: EffectName): name is keyof typeof EMITTERS => Object.hasOwn(EMITTERS, name);

/** One effect that is being shown. */
export class ShownEffect {
  private readonly track = new Track();
  private readonly color: THREE.Color | null;

  constructor(
    private readonly look: { name: EffectName; size: number; color: string | null },
    private readonly seed: number,
    private readonly lasts: boolean,
  ) {
    this.color = look.color === null ? null : new THREE.Color(look.color);
  }

  /** If it is shown once. */
  get lifeS(): number {
    const { name } = this.look;
    return isEmitted(name) ? EMITTERS[name].lifeS + EMITTERS[name].burstS : ONCE_S[name];
  }

  /** `to` is a beam's other end. */
  draw(sprites: Sprites, age: number, at: Vec3, to: Vec3 | null): void {
    const { name, size } = this.look;
    this.track.note(age, at);
    const strength = this.lasts ? 1 : Math.min(1, 2 * (1 - age / this.lifeS));
    if (isEmitted(name)) this.emit(sprites, EMITTERS[name], age);
    else if (name === 'trail') this.trail(sprites, age, this.color ?? LIGHTS.trail, strength);
    else if (name === 'glow') glow(sprites, at, age, { size, color: this.color ?? LIGHTS.glow, strength });
    else if (to) beam(sprites, at, to, { size, color: this.color ?? LIGHTS.beam, strength });
  }

  private emit(sprites: Sprites, emitter: Emitter, age: number): void {
    const { lasts, color, look } = this;
    const { count, lifeS, burstS, everyS } = emitter;
    const period = lasts ? (everyS ?? lifeS) : Infinity;
    const birthsS = lasts && everyS === undefined ? lifeS : burstS;
    for (let index = 0; index < count; index++) {
      const sinceFirst = age - (birthsS * index) / count;
      const lived = sinceFirst % period;
      if (sinceFirst < 0 || lived >= lifeS) continue;
      const seed = this.seed + index + count * Math.floor(sinceFirst / period);
      const random = (salt: number) => noise(seed, salt);
      const at = this.track.at(age - lived);
      emitter.draw(sprites, { at, size: look.size, color, index, share: lived / lifeS, lasts, random });
    }
  }

  private trail(sprites: Sprites, age: number, color: THREE.Color, strength: number): void {
    const placeOf = (band: number) => this.track.at(age - (TRAIL.seconds * band) / TRAIL.bands);
    for (let band = 0; band < TRAIL.bands; band++) {
      const [at, to] = [placeOf(band), placeOf(band + 1)];
      if (distance(at, to) < 0.005) continue;
      const left = 1 - band / TRAIL.bands;
      const taper = (left - 1 / TRAIL.bands) / left;
      sprites.add({
        form: 'band',
        at,
        to,
        radius: this.look.size * left,
        color,
        alpha: 0.8 * strength * left,
        glow: 0.3,
        taper,
      });
    }
  }
}

interface Light {
  size: number;
  color: THREE.Color;
  /** From 0 to 1. */
  strength: number;
}

function glow(sprites: Sprites, at: Vec3, age: number, { size, color, strength }: Light): void {
  const pulse = 0.3 * (0.5 + 0.5 * Math.cos(TAU * PULSES_PER_SECOND * age));
  sprites.add({ form: 'halo', at, radius: size * (1.4 + pulse), color, alpha: strength * (0.4 + pulse), glow: 0.4 });
  sprites.halo(at, 0.5 * size, color, strength * 0.6);
}

/** A thin one is a laser, and a wide one a shaft of light that is seen through. */
function beam(sprites: Sprites, at: Vec3, to: Vec3, { size, color, strength }: Light): void {
  const alpha = strength * clamp(0.3 / size, 0.16, 0.95);
  sprites.add({ form: 'band', at, to, radius: 1.3 * size, color, alpha, glow: 0.55 });
  for (const end of [at, to]) sprites.halo(end, 0.2 + 1.6 * size, color, alpha);
}
