/** The short sounds of things and people. Each number is a time, a pitch or a level. */

import { Clip } from './clip.js';
import { glide, noise, randoms, ring, saw, spoken, swell, tone, wave, wobble } from './sources.js';

const RUBBER = wave(1, 0.3, 0.12);

const thump = (from: number, to: number, decay: number) => tone(6 * decay, glide(from, to, decay / 2)).struck(decay);

const scuff = (hz: number, decay: number, seed = 1) =>
  noise(6 * decay, seed)
    .bandpass(hz, 0.8)
    .lowpass(4 * hz)
    .struck(decay);

function latch(hz: number): Clip {
  const metal = ring(0.1, hz, [
    [1, 0.5, 0.014],
    [1.63, 0.35, 0.01],
    [2.71, 0.2, 0.007],
  ]);
  return metal.add(scuff(2 * hz, 0.006));
}

function grunt(seconds: number, from: number, to: number, vowel: 'uh' | 'oh'): Clip {
  const cords = tone(seconds, glide(from, to, seconds / 2), saw(from)).add(noise(seconds), 0.25);
  return spoken(cords, vowel).faded(0.015, seconds * 0.7);
}

export function shot(): Clip {
  const crack = noise(0.25)
    .lowpass(glide(9000, 900, 0.03))
    .struck(0.035, 0.0005);
  const tail = noise(0.5, 2).lowpass(1300).struck(0.11);
  return Clip.silence(0.5)
    .add(crack, 1.6)
    .add(thump(240, 70, 0.04), 0.8)
    .add(tail, 0.35)
    .driven(1.8)
    .inRoom(0.25, 0.1);
}

export function swing(): Clip {
  const air = noise(0.26).bandpass(swell(450, 1900, 0.26), 2.5);
  return Clip.silence(0.4).add(air.gain(swell(0, 1, 0.26)));
}

export function launch(): Clip {
  const exhaust = noise(0.9, 3)
    .bandpass(glide(2600, 600, 0.3), 1.2)
    .struck(0.25, 0.04);
  return exhaust
    .add(thump(260, 80, 0.06), 0.7)
    .add(scuff(900, 0.02))
    .driven(1.5);
}

export function reload(): Clip {
  const slide = noise(0.13)
    .bandpass(glide(1200, 3000, 0.08), 3)
    .faded(0.05, 0.04);
  return Clip.silence(0.75)
    .add(latch(1300), 0.7)
    .add(thump(320, 190, 0.015), 0.5, 0.28)
    .add(latch(950), 0.8, 0.28)
    .add(slide, 0.4, 0.42)
    .add(latch(1600), 1, 0.55);
}

export const hit = (): Clip =>
  Clip.silence(0.25)
    .add(thump(420, 150, 0.028))
    .add(scuff(2000, 0.014), 1.2)
    .driven(1.5);

export const hurt = (): Clip =>
  Clip.silence(0.4)
    .add(grunt(0.2, 210, 125, 'uh'))
    .add(thump(200, 90, 0.03), 0.25);

export const death = (): Clip =>
  Clip.silence(0.9)
    .add(grunt(0.55, 200, 70, 'oh'))
    .add(land(), 0.3, 0.45);

export function explosion(): Clip {
  const blast = noise(2.2)
    .lowpass(glide(5000, 220, 0.16))
    .struck(0.45);
  const boom = blast
    .gain(3)
    .add(thump(130, 38, 0.22), 0.8)
    .driven(1.6);
  const random = randoms(5);
  for (let piece = 1; piece <= 18; piece++) {
    const at = 0.2 + 1.2 * random();
    boom.add(scuff(900 + 2200 * random(), 0.012, piece), 0.3 * Math.exp(-2 * at), at);
  }
  return boom.inRoom(0.3, 0.3);
}

export function impact(): Clip {
  const panel = ring(0.5, 196, [
    [1, 0.4, 0.07],
    [1.72, 0.35, 0.06],
    [2.93, 0.25, 0.05],
    [4.81, 0.15, 0.04],
    [7.3, 0.08, 0.03],
  ]);
  return panel
    .add(thump(170, 60, 0.05))
    .add(scuff(1100, 0.04), 1.3)
    .driven(1.6);
}

export const step = (): Clip =>
  Clip.silence(0.34)
    .add(thump(190, 95, 0.016), 0.6)
    .add(scuff(700, 0.016))
    .add(scuff(1700, 0.018, 2), 0.3, 0.04);

export const jump = (): Clip =>
  Clip.silence(0.35)
    .add(tone(0.2, glide(190, 520, 0.12), RUBBER).struck(0.07, 0.01))
    .add(scuff(1200, 0.025), 0.8);

export const land = (): Clip =>
  Clip.silence(0.4)
    .add(thump(170, 65, 0.04))
    .add(scuff(550, 0.035), 1.4)
    .add(scuff(1500, 0.025, 2), 0.4, 0.05);

export const door = (): Clip =>
  Clip.silence(0.6)
    .add(latch(1100), 0.4)
    .add(thump(190, 75, 0.045), 1, 0.14)
    .add(scuff(420, 0.04), 1.6, 0.14)
    .add(latch(800), 0.5, 0.16)
    .inRoom(0.2, 0.08);

export function bounce(): Clip {
  const skin = tone(0.4, glide(290, 150, 0.025), RUBBER).struck(0.06);
  return skin.add(tone(0.3, 610).struck(0.05), 0.12).add(scuff(1400, 0.006), 0.6);
}

export function splash(): Clip {
  const water = noise(1.1)
    .bandpass(glide(1000, 3600, 0.15), 0.7)
    .struck(0.2, 0.02)
    .add(thump(300, 110, 0.05), 0.4);
  const random = randoms(8);
  for (let bubble = 0; bubble < 22; bubble++) {
    const hz = 400 + 1100 * random();
    const at = 0.08 + 0.75 * random();
    water.add(tone(0.09, glide(hz, 2 * hz, 0.08)).struck(0.018), 0.25 * (1 - at), at);
  }
  return water;
}

export const whoosh = (): Clip =>
  noise(0.7, 6)
    .bandpass(swell(300, 1700, 0.7), 1.8)
    .lowpass(4500)
    .gain(swell(0, 1, 0.7));

export const pop = (): Clip =>
  Clip.silence(0.3)
    .add(tone(0.12, glide(280, 1100, 0.035)).struck(0.024))
    .add(scuff(2000, 0.004), 0.5);

export function horn(): Clip {
  const reeds = tone(0.65, 349, saw(349)).add(tone(0.65, 440, saw(440)));
  return Clip.silence(0.9).add(reeds.driven(1.2).lowpass(2400, 1.2).faded(0.02, 0.07)).inRoom(0.2, 0.07);
}

export function whistle(): Clip {
  const pea = wobble(0, 110, 34);
  const breath = glide(2000, 2450, 0.02);
  const blow = tone(0.6, (time) => breath(time) + pea(time))
    .add(noise(0.6).bandpass(2500, 3), 0.5)
    .gain(wobble(0.75, 0.25, 34));
  return Clip.silence(0.85).add(blow.faded(0.02, 0.08)).inRoom(0.2, 0.07);
}
