/** The signals of the HUD and of missions. All are in C, so that two at once agree. */

import { Clip } from './clip.js';
import { bell, brass, marimba, reed, tom, type Instrument } from './instruments.js';
import { hzOf } from './score.js';
import { ring, tone, wave } from './sources.js';

const SIGNAL = wave(1, 0.15, 0.12);

/** Plays notes one after another, and holds the last for `lastS`. A `+` joins those of a chord. */
function phrase(seconds: number, instrument: Instrument, notes: string, stepS: number, lastS = stepS): Clip {
  const clip = Clip.silence(seconds);
  notes.split(' ').forEach((chord, step, { length }) => {
    if (chord === '.') return;
    const held = step === length - 1 ? lastS : stepS * 0.8;
    for (const note of chord.split('+')) clip.add(instrument(hzOf(note), held), 1, step * stepS);
  });
  return clip.faded(0, seconds / 3);
}

export const click = (): Clip =>
  ring(0.15, hzOf('G6'), [
    [1, 1, 0.008],
    [0.5, 0.7, 0.012],
  ]);

export const beep = (): Clip => Clip.silence(0.5).add(tone(0.16, hzOf('C5'), SIGNAL).faded(0.005, 0.05));

export const go = (): Clip =>
  Clip.silence(0.8).add(
    tone(0.6, hzOf('C6'), SIGNAL)
      .add(tone(0.6, hzOf('G5')), 0.5)
      .faded(0.005, 0.4),
  );

export const notice = (): Clip => phrase(0.7, marimba, 'G5 C6', 0.09).inRoom(0.25);

export const ping = (): Clip =>
  Clip.silence(0.9)
    .add(tone(0.5, hzOf('E6')).struck(0.08))
    .add(tone(0.5, hzOf('E6')).struck(0.1), 0.45, 0.15)
    .inRoom(0.35);

export const pickup = (): Clip => phrase(0.5, reed, 'C5 G5 C6', 0.055, 0.12).inRoom(0.2, 0.1);

export const coin = (): Clip => phrase(0.7, bell, 'G6 C7', 0.07).struck(0.3);

export const success = (): Clip => phrase(1.4, bell, 'C5 E5 G5 C6+E6', 0.1).inRoom(0.3);

export const failure = (): Clip => phrase(1.5, brass, 'G3+Eb4 F3+D4 C3+Eb3+C4', 0.24, 0.7).inRoom(0.25);

export function fanfare(): Clip {
  const stepS = 0.13;
  const horns = phrase(2.8, brass, 'G4 C5 E5 C5+E5+G5 . . C5+E5 B4+D5+G5 . C4+G4+E5+C6', stepS, 1.1);
  const drum = tom(0, 0);
  return horns
    .add(drum, 1.2, 3 * stepS)
    .add(drum, 1.5, 9 * stepS)
    .inRoom(0.35, 0.25);
}
