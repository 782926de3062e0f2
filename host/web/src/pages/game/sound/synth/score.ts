/**
 * Plays written music into a stereo loop.
 *
 * A line is bars between `|`, each divided evenly among its words, and it repeats until its section ends. A word is
 * `.` for a rest, `-` to hold on, a note such as `F#4`, `c` for the bar's chord, `1` to `6` for that chord's tones
 * upwards from the root, or `x` and `o` for a hard and a soft stroke of a drum.
 */

import { Clip, TAU } from './clip.js';
import type { Instrument } from './instruments.js';
import { randoms } from './sources.js';

export interface Part {
  instrument: Instrument;
  line: string;
  /** Every instrument is as loud as any other at the same level. */
  level: number;
  /** From -1, left, to 1. */
  pan?: number;
  /** The lowest note of the octave that chords and their roots are placed in. */
  from?: string;
}

export interface Piece {
  bpm: number;
  /** How late the offbeat eighths come, as a share of one. */
  swing?: number;
  /** How much of the hall is heard. */
  hall: number;
  /** Each has a chord for every bar. */
  sections: { chords: string; parts: Part[] }[];
}

interface Note {
  /** MIDI numbers: 60 is middle C. */
  keys: number[];
  beat: number;
  beats: number;
  force: number;
}

const BEATS_IN_BAR = 4;
const RING_OUT_S = 3;
const HALL_DECAY_S = 0.35;
/** Notes vary this much in force, so that a pattern doesn't sound stamped out. */
const UNEVENNESS = 0.2;
const SOFT_STROKE = 0.5;
const SCALE = 'C.D.EF.G.A.B';
/** Semitones above the root. */
const CHORDS: Record<string, number[]> = {
  '': [0, 4, 7, 12],
  m: [0, 3, 7, 12],
  '7': [0, 4, 7, 10],
  m7: [0, 3, 7, 10],
  maj7: [0, 4, 7, 11],
};

export function perform({ bpm, swing = 0, hall, sections }: Piece): Clip[] {
  const beatS = 60 / bpm;
  const bars = sections.flatMap(({ chords }) => wordsOf(chords)).length;
  const seconds = bars * BEATS_IN_BAR * beatS;
  const left = Clip.silence(seconds + RING_OUT_S);
  const right = Clip.silence(seconds + RING_OUT_S);
  const recordings = new Recordings();
  const random = randoms(bpm);
  let firstBeat = 0;
  for (const { chords, parts } of sections) {
    for (const part of parts) {
      const angle = (((part.pan ?? 0) + 1) * TAU) / 8;
      for (const { keys, beat, beats, force } of notesOf(part, wordsOf(chords))) {
        const at = (firstBeat + beat + (beat % 1 === 0.5 ? swing / 2 : 0)) * beatS;
        const gain = (part.level * force * (1 - UNEVENNESS * random())) / Math.sqrt(keys.length);
        for (const key of keys) {
          const note = recordings.of(part.instrument, key, beats * beatS);
          left.add(note, gain * Math.cos(angle), at);
          right.add(note, gain * Math.sin(angle), at);
        }
      }
    }
    firstBeat += wordsOf(chords).length * BEATS_IN_BAR;
  }
  // Bass in a hall is only mud.
  const sent = left.copy().add(right).highpass(300);
  return [left, right].map((side, index) => side.add(sent.echoes(HALL_DECAY_S, 37 * index), hall / 2).folded(seconds));
}

/** The pitch of a note such as `A4`. */
export const hzOf = (note: string): number => pitchOf(keyOf(note));

/** Each distinct note is synthesised once, which is most of why a piece is quick to make. */
class Recordings {
  private readonly clips = new Map<Instrument, Map<string, Clip>>();

  of(instrument: Instrument, key: number, seconds: number): Clip {
    const notes = this.clips.get(instrument) ?? new Map<string, Clip>();
    this.clips.set(instrument, notes);
    const name = `${key} ${seconds}`;
    let clip = notes.get(name);
    if (!clip) {
      clip = instrument(pitchOf(key), seconds);
      notes.set(name, clip.gain(1 / clip.loudness));
    }
    return clip;
  }
}

function notesOf({ line, from = 'C4' }: Part, chords: string[]): Note[] {
  const bars = line.split('|').map(wordsOf);
  const notes: Note[] = [];
  chords.forEach((chord, bar) => {
    const words = bars[bar % bars.length] ?? [];
    const beats = BEATS_IN_BAR / words.length;
    words.forEach((word, step) => {
      const held = notes.at(-1);
      if (word === '-' && held) held.beats += beats;
      if (word === '-' || word === '.') return;
      const beat = bar * BEATS_IN_BAR + step * beats;
      notes.push({ keys: keysOf(word, chord, keyOf(from)), beat, beats, force: word === 'o' ? SOFT_STROKE : 1 });
    });
  });
  return notes;
}

function keysOf(word: string, chord: string, lowest: number): number[] {
  if (word === 'x' || word === 'o') return [lowest];
  if (/^[A-G]/.test(word)) return [keyOf(word)];
  const [root, quality] = split(chord);
  const tones = CHORDS[quality];
  if (!tones) throw new Error(`no such chord: ${chord}`);
  const placed = (semitone: number) => lowest + ((((semitone - lowest) % 12) + 12) % 12);
  if (word === 'c') return [...new Set(tones.map((tone) => placed(root + tone)))];
  const tone = [...tones, ...tones.slice(1).map((tone) => tone + 12)][Number(word) - 1];
  if (tone === undefined) throw new Error(`no such word: ${word}`);
  return [placed(root) + tone];
}

function keyOf(note: string): number {
  const [semitone, octave] = split(note);
  return semitone + 12 * (Number(octave) + 1);
}

/** The semitone above C that a note's or a chord's name starts with, and the rest of the name. */
function split(name: string): [semitone: number, rest: string] {
  const shift = Number(name[1] === '#') - Number(name[1] === 'b');
  return [SCALE.indexOf(name.charAt(0)) + shift, name.slice(shift === 0 ? 1 : 2)];
}

const pitchOf = (key: number) => 440 * 2 ** ((key - 69) / 12);
const wordsOf = (text: string) => text.trim().split(/\s+/);
