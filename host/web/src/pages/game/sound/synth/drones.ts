/**
 * The sounds that go on. A tone here has a whole number of cycles in its loop, and noise is cross-faded, so neither
 * has a seam.
 */

import { Clip, TAU } from './clip.js';
import { glide, noise, randoms, saw, spoken, swell, tone, wave, wobble } from './sources.js';

/** What is made beyond a loop's length, to fade across or to let filters settle. */
const SPARE_S = 0.5;
const HOOTER = wave(1, 0.2, 0.4, 0.08, 0.15);
const VOWELS = ['ah', 'eh', 'oh', 'uh'] as const;

export function engine(): Clip {
  // Four cylinders that differ a little: every fourth harmonic is the firing, and the rest are the burble.
  const cycle = wave(
    ...Array.from({ length: 48 }, (_, n) => (n % 4 === 3 ? 4 : 0.6 + 0.5 * Math.sin(n * n)) / (n + 4)),
  );
  const firing = tone(2 + SPARE_S, 18, cycle)
    .driven(2)
    .highpass(110)
    .lowpass(1300);
  const exhaust = noise(2 + SPARE_S)
    .bandpass(480)
    .gain(wobble(0.5, 0.5, 72));
  return firing.last(2).add(exhaust.crossfaded(2), 0.6);
}

export function skid(): Clip {
  const drift = wobble(1, 0.04, 2.3);
  const chatter = wobble(0, 0.015, 31);
  const squeal = (hz: number, seed: number) =>
    noise(1.5 + SPARE_S, seed).bandpass((time) => hz * (drift(time) + chatter(time)), 35);
  const road = noise(1.5 + SPARE_S, 3).bandpass(700, 0.7);
  return squeal(1050, 1).add(squeal(1620, 2), 0.5).add(road, 0.12).crossfaded(1.5);
}

export function boost(): Clip {
  const roar = noise(1.5 + SPARE_S)
    .lowpass(520, 1.2)
    .gain(wobble(1, 0.25, 26));
  const jet = noise(1.5 + SPARE_S, 2).bandpass(1900, 1.6);
  return roar.add(jet, 0.3).driven(2).crossfaded(1.5);
}

export function alarm(): Clip {
  const whoop = tone(0.42, glide(560, 1000, 0.16), HOOTER)
    .lowpass(3200)
    .faded(0.015, 0.06);
  return Clip.silence(3.6).add(whoop).add(whoop, 1, 0.6).add(whoop, 1, 1.2).inRoom(0.4).folded(1.8);
}

export function siren(): Clip {
  const wail = (time: number) => 870 - 290 * Math.cos((TAU * (time - SPARE_S)) / 3);
  return tone(3 + SPARE_S, wail, HOOTER)
    .lowpass(2600)
    .last(3);
}

export function drill(): Clip {
  const motor = tone(2 + SPARE_S, wobble(190, 5, 1.5), saw(190))
    .bandpass(1100, 0.8)
    .gain(wobble(0.7, 0.3, 28));
  const whine = tone(2 + SPARE_S, wobble(1520, 40, 1.5));
  const grit = noise(2 + SPARE_S)
    .bandpass(2800, 2)
    .gain(wobble(0.6, 0.4, 28));
  return motor.add(whine, 0.05).last(2).add(grit.crossfaded(2), 0.4);
}

export function wind(): Clip {
  const gusts = (time: number) => 1 + 0.3 * Math.sin((TAU * time) / 8) + 0.18 * Math.sin((3 * TAU * time) / 8 + 1);
  const rush = noise(8 + SPARE_S).lowpass((time) => 480 * gusts(time));
  const howl = noise(8 + SPARE_S, 2).bandpass((time) => 620 * gusts(time), 12);
  return rush.add(howl, 0.9).gain(gusts).crossfaded(8);
}

export function crowd(): Clip {
  const talk = voices({ count: 320, within: 7, each: 0.35, hz: 170 });
  const murmur = spoken(noise(7 + SPARE_S), 'uh').lowpass(1800);
  return talk.inRoom(1.5, 0.25).folded(7).add(murmur.crossfaded(7), 1.6);
}

export function cheer(): Clip {
  const shouts = voices({ count: 36, within: 1, each: 1.7, hz: 330 });
  const roar = spoken(noise(3.2), 'ah').faded(0.25, 2);
  const clap = noise(0.05, 9).bandpass(1900).struck(0.008);
  const random = randoms(3);
  for (let hand = 0; hand < 150; hand++) roar.add(clap, 0.35 * random(), 0.3 + 2.6 * random());
  return Clip.silence(3.2).add(shouts).add(roar, 4).inRoom(0.8, 0.25).faded(0, 1);
}

/** People who each call out for about `each` seconds round a pitch, starting `within` so many. */
function voices({ count, within, each, hz }: Record<'count' | 'within' | 'each' | 'hz', number>): Clip {
  const all = Clip.silence(within + 1.5 * each + 1.5);
  const random = randoms(count);
  for (let person = 0; person < count; person++) {
    const seconds = each * (0.5 + random());
    const pitch = hz * (0.6 + 0.8 * random());
    const cords = tone(seconds, swell(pitch, pitch * (0.9 + 0.4 * random()), seconds), saw(hz));
    const call = spoken(cords, VOWELS[person % VOWELS.length] ?? 'ah').faded(seconds / 5, seconds / 2);
    all.add(call, 0.3 + 0.5 * random(), within * random());
  }
  return all;
}
