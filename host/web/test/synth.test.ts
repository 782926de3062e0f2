import { expect, test } from 'vitest';
import type { BuiltInSound } from '../src/client/index.js';
import { CATALOGUE } from '../src/pages/game/sound/catalogue.js';
import { synthesise, USUAL_LOUDNESS } from '../src/pages/game/sound/synth/built-in.js';
import { Clip, SAMPLE_RATE } from '../src/pages/game/sound/synth/clip.js';
import { hzOf, perform } from '../src/pages/game/sound/synth/score.js';
import { tone } from '../src/pages/game/sound/synth/sources.js';

/** How sharply the wave bends at a sample, going round the end. A click is a bend far beyond those about it. */
function bendAt(samples: Float32Array, index: number): number {
  const at = (offset: number) => samples.at((index + offset) % samples.length) ?? NaN;
  return Math.abs(at(-1) - 2 * at(0) + at(1));
}

function hasSeam({ samples }: Clip): boolean {
  const nearby = Array.from({ length: 400 }, (_, away) => [bendAt(samples, away + 1), bendAt(samples, -away - 2)]);
  return Math.max(bendAt(samples, 0), bendAt(samples, -1)) > Math.max(0.002, 1.5 * Math.max(...nearby.flat()));
}

test('a tone that is cut in mid-cycle has a seam, and one of whole cycles has none', () => {
  expect([hasSeam(tone(1, 100.1)), hasSeam(tone(1, 100))]).toEqual([true, false]);
});

test.each(Object.keys(CATALOGUE) as BuiltInSound[])('%s is at its level, unclipped, and loops smoothly', (name) => {
  const { form, level } = CATALOGUE[name];
  const channels = synthesise(name);
  expect(channels).toHaveLength(form === 'music' ? 2 : 1);
  for (const clip of channels) {
    const share = clip.loudness / (level * USUAL_LOUDNESS);
    expect(share).toBeGreaterThan(0.7);
    expect(share).toBeLessThan(1.01);
    expect(clip.peak).toBeLessThan(0.95);
    expect(hasSeam(clip)).toBe(false);
    if (form === 'brief') expect(Math.abs(clip.samples[0] ?? 1) + Math.abs(clip.samples.at(-1) ?? 1)).toBe(0);
    if (form === 'music') expect(clip.seconds).toBeGreaterThan(60);
  }
});

test('a line plays its notes, holds, rests and chord tones at their times', () => {
  const played: [hz: number, seconds: number][] = [];
  const instrument = (hz: number, seconds: number) => {
    played.push([hz, seconds]);
    return tone(seconds, hz);
  };
  const parts = [{ instrument, line: 'A4 - . Bb4 | 1 2 . .', from: 'E2', level: 1 }];
  const [left = Clip.silence(0)] = perform({ bpm: 120, hall: 0, sections: [{ chords: 'C Dm', parts }] });
  expect(played).toEqual([
    [440, 1],
    [hzOf('A#4'), 0.5],
    [hzOf('D3'), 0.5],
    [hzOf('F3'), 0.5],
  ]);
  const beat = (n: number) => new Clip(left.samples.slice((n * SAMPLE_RATE) / 2, ((n + 1) * SAMPLE_RATE) / 2));
  expect([0, 1, 2, 3, 4, 5, 6, 7].map((n) => Number(beat(n).peak > 0))).toEqual([1, 1, 0, 1, 1, 1, 0, 0]);
});
