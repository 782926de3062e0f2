/** Oscillators, noise and curves: what a clip starts from. */

import { Clip, SAMPLE_RATE, TAU, type Curve } from './clip.js';

/** One cycle, and its first sample again. */
export type Wave = Float32Array;

const WAVE_SAMPLES = 1024;
/** Harmonics above this would only be harsh. */
const BRIGHTEST_HZ = 7000;
const MOST_HARMONICS = 32;

/** From the strength of each harmonic. */
export function wave(...harmonics: number[]): Wave {
  return Float32Array.from({ length: WAVE_SAMPLES + 1 }, (_, i) =>
    harmonics.reduce((sum, strength, n) => sum + strength * Math.sin((TAU * (n + 1) * i) / WAVE_SAMPLES), 0),
  );
}

const SINE = wave(1);
const saws = new Map<number, Wave>();

/** A sawtooth that doesn't alias at about this pitch. */
export function saw(hz: number): Wave {
  const length = Math.min(MOST_HARMONICS, Math.ceil(BRIGHTEST_HZ / hz));
  const made = saws.get(length) ?? wave(...Array.from({ length }, (_, n) => 0.6 / (n + 1)));
  saws.set(length, made);
  return made;
}

export function tone(seconds: number, hz: Curve, shape = SINE): Clip {
  const clip = Clip.of(seconds, hz);
  const { samples } = clip;
  let phase = 0;
  for (let i = 0; i < samples.length; i++) {
    const index = Math.floor(phase);
    const before = shape[index] ?? 0;
    const step = ((samples[i] ?? 0) * WAVE_SAMPLES) / SAMPLE_RATE;
    samples[i] = before + ((shape[index + 1] ?? 0) - before) * (phase - index);
    phase += phase + step < WAVE_SAMPLES ? step : step - WAVE_SAMPLES;
  }
  return clip;
}

/** Numbers from 0 to 1, the same for the same seed. */
export function randoms(seed: number): () => number {
  let state = Math.imul(seed, 0x9e3779b9);
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

export function noise(seconds: number, seed = 1): Clip {
  const clip = Clip.silence(seconds);
  const random = randoms(seed);
  for (let i = 0; i < clip.samples.length; i++) clip.samples[i] = 2 * random() - 1;
  return clip;
}

/** One of the ways in which a struck thing rings. */
export type Mode = [multiple: number, strength: number, decay: number];

export function ring(seconds: number, hz: number, modes: Mode[]): Clip {
  const clip = Clip.silence(seconds);
  for (const [multiple, strength, decay] of modes) {
    if (hz * multiple > SAMPLE_RATE * 0.4) continue;
    clip.add(tone(Math.min(seconds, 8 * decay), hz * multiple).struck(decay), strength);
  }
  return clip;
}

/** Goes two thirds of the way that is left in each `lag`. */
export function glide(from: number, to: number, lag: number): (time: number) => number {
  return (time) => to + (from - to) * Math.exp(-time / lag);
}

export function wobble(middle: number, depth: number, hz: number): (time: number) => number {
  return (time) => middle + depth * Math.sin(TAU * hz * time);
}

/** Up to `top` and back within `seconds`. */
export function swell(bottom: number, top: number, seconds: number): (time: number) => number {
  return (time) => bottom + (top - bottom) * Math.sin(Math.PI * Math.min(1, time / seconds)) ** 2;
}

/** The two resonances of a mouth that make each vowel. */
const VOWELS = { ah: [760, 1220], eh: [560, 1800], oh: [470, 850], uh: [600, 1080] } as const;

export function spoken(voice: Clip, vowel: keyof typeof VOWELS): Clip {
  const [first, second] = VOWELS[vowel];
  return voice.copy().bandpass(first, 3.5).add(voice.bandpass(second, 5), 0.7);
}
