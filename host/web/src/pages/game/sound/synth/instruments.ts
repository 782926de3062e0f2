/** What the music and the chimes are played on. */

import { Clip } from './clip.js';
import { glide, noise, ring, saw, tone, wave, wobble } from './sources.js';

/** Plays one note that is held for `seconds`. It may ring for longer. */
export type Instrument = (hz: number, seconds: number) => Clip;

const ROUND = wave(1, 0.45, 0.18, 0.06);
const BREATHY = wave(1, 0.22, 0.1, 0.02);
const HOLLOW = wave(1, 0.08, 0.3, 0.04, 0.14, 0, 0.06);

/** Sets in once the note has settled, as a player's does. */
function vibrato(hz: number): (time: number) => number {
  const sway = wobble(0, hz * 0.005, 5.2);
  return (time) => hz + sway(time) * Math.min(1, time / 0.4);
}

/** Two saws a little out of tune with each other. */
function chorus(hz: number, seconds: number): Clip {
  return tone(seconds, hz * 0.998, saw(hz)).add(tone(seconds, hz * 1.003, saw(hz)), 0.7);
}

export const bell: Instrument = (hz) =>
  ring(1.6, hz, [
    [1, 1, 0.36],
    [2, 0.3, 0.2],
    [3, 0.1, 0.1],
    [5.4, 0.06, 0.03],
  ]);

export const marimba: Instrument = (hz) =>
  ring(0.7, hz, [
    [1, 1, 0.15],
    [4, 0.3, 0.04],
    [9.8, 0.06, 0.012],
  ]);

export const piano: Instrument = (hz, seconds) =>
  ring(seconds + 0.6, hz, [
    [1, 1, 0.8],
    [2.002, 0.4, 0.4],
    [3.005, 0.16, 0.22],
    [4.01, 0.08, 0.12],
    [7, 0.03, 0.03],
  ]);

export const pluck: Instrument = (hz) =>
  tone(0.6, hz, saw(hz))
    .lowpass(glide(hz * 8, hz * 1.5, 0.05))
    .struck(0.14, 0.003);

export const pad: Instrument = (hz, seconds) =>
  chorus(hz, seconds + 0.6)
    .lowpass(900)
    .faded(0.5, 0.9);

export const flute: Instrument = (hz, seconds) => tone(seconds + 0.08, vibrato(hz), BREATHY).faded(0.04, 0.14);

export const reed: Instrument = (hz, seconds) =>
  tone(seconds + 0.05, vibrato(hz), HOLLOW)
    .gain(glide(1, 0.6, 0.2))
    .faded(0.012, 0.09);

export const brass: Instrument = (hz, seconds) =>
  chorus(hz, seconds + 0.08)
    .lowpass((time) => hz * (1 + 5 * Math.min(1, time / 0.05) * glide(1, 0.55, 0.15)(time)))
    .faded(0.015, 0.08 + seconds / 3);

export const bass: Instrument = (hz, seconds) =>
  tone(seconds + 0.04, hz, ROUND)
    .gain(glide(1, 0.35, 0.35))
    .faded(0.008, 0.08);

export const synthBass: Instrument = (hz, seconds) =>
  tone(seconds, hz, saw(hz))
    .lowpass(glide(1300, 260, 0.06), 1.2)
    .faded(0.004, 0.05);

export const kick: Instrument = () => tone(0.3, glide(170, 52, 0.025)).struck(0.075);

export const tom: Instrument = () =>
  tone(0.6, glide(170, 92, 0.05))
    .add(noise(0.1).lowpass(900).struck(0.02))
    .struck(0.13);

export const snare: Instrument = () =>
  noise(0.25, 2)
    .bandpass(2600, 0.6)
    .struck(0.05)
    .add(tone(0.15, glide(260, 180, 0.02)).struck(0.035), 0.6);

export const hat: Instrument = () => noise(0.1, 3).bandpass(8500, 1.5).struck(0.018);

export const shaker: Instrument = () => noise(0.14, 4).bandpass(6000, 1.5).struck(0.03, 0.02);

export const woodblock: Instrument = () =>
  ring(0.12, 880, [
    [1, 1, 0.016],
    [2.6, 0.4, 0.008],
  ]);
