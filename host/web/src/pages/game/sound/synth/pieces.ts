/** The four pieces of music. Each rests its melody for a while and changes its voice, so that it bears repeating. */

import * as play from './instruments.js';
import type { Part, Piece } from './score.js';

export function calm(): Piece {
  const verse = 'Cmaj7 Am7 Fmaj7 G C Em7 Fmaj7 G';
  const bridge = 'Fmaj7 G Em7 Am7 Dm7 Em7 Fmaj7 G';
  const tune = `E5 - - G5 E5 - D5 - | C5 - - - . . A4 C5 | A5 - - G5 E5 - C5 - | D5 - - - - - . . |
    E5 - - G5 C6 - B5 - | G5 - - - E5 - . . | A5 - G5 - E5 - C5 - | D5 - - - - - . .`;
  const answer = `A4 - C5 - E5 - - - | D5 - B4 - G4 - - - | G4 - B4 - D5 - E5 - | C5 - - - - - . . |
    F5 - - E5 D5 - A4 - | B4 - - D5 G5 - - - | A5 - - G5 F5 - E5 - | D5 - - - B4 - - -`;
  const ground: Part[] = [
    { instrument: play.pad, line: 'c', from: 'G3', level: 0.3, pan: 0.3 },
    { instrument: play.bass, line: '1 - - - - - 3 -', from: 'E2', level: 0.5 },
    { instrument: play.piano, line: '1 3 4 5 - 4 3 - | 1 3 5 6 - 5 4 -', from: 'F3', level: 0.36, pan: -0.35 },
  ];
  const brushes: Part[] = [
    { instrument: play.kick, line: 'x . . o . . . .', level: 0.25 },
    { instrument: play.shaker, line: '. o x o . o x .', level: 0.06, pan: 0.5 },
  ];
  const glints: Part = { instrument: play.bell, line: '. | . . 3 5 | . | . 4 3 .', level: 0.25, pan: 0.4 };
  return {
    bpm: 80,
    hall: 0.55,
    sections: [
      { chords: verse, parts: [...ground, ...brushes, { instrument: play.piano, line: tune, level: 0.7 }] },
      { chords: bridge, parts: [...ground, ...brushes, { instrument: play.flute, line: answer, level: 0.45 }] },
      { chords: verse, parts: [...ground, glints] },
    ],
  };
}

export function tense(): Piece {
  const verse = 'Dm Dm Bb Bb Gm Gm A A';
  const bridge = 'Gm Dm Eb Dm Gm Bb A A';
  const tune = `D5 - - F5 | E5 - A4 - | D5 - - F5 | Bb4 - - . | G4 - Bb4 D5 | Eb5 - D5 - | C#5 - - E5 | A4 - - .`;
  const answer = `Bb4 - - D5 G5 - - - | F5 - - E5 D5 - - - | G5 - Eb5 Bb4 | A4 - - . |
    Bb4 - - D5 G5 - A5 - | Bb5 - F5 D5 | E5 C#5 | A4 .`;
  const ground: Part[] = [
    { instrument: play.pad, line: 'c', from: 'F3', level: 0.32, pan: -0.25 },
    { instrument: play.kick, line: 'x o . . . . . . | x o . . . . o .', level: 0.45 },
    { instrument: play.hat, line: 'o . x o o . x .', level: 0.05, pan: 0.5 },
  ];
  const pulse: Part = { instrument: play.synthBass, line: '1 1 . 1 1 . 1 . | 1 1 . 1 1 . 4 1', from: 'E2', level: 0.5 };
  const drone: Part = { instrument: play.bass, line: '1', from: 'E2', level: 0.5 };
  const ticking: Part = { instrument: play.pluck, line: '4 3 5 3 4 3 2 3', from: 'G3', level: 0.26, pan: 0.4 };
  const toms: Part = { instrument: play.tom, line: '. | . . . . . . o x | . | . . . o x . x o', level: 0.4, pan: -0.3 };
  return {
    bpm: 100,
    hall: 0.55,
    sections: [
      { chords: verse, parts: [...ground, pulse, ticking] },
      { chords: verse, parts: [...ground, pulse, toms, { instrument: play.bell, line: tune, level: 0.5 }] },
      { chords: bridge, parts: [...ground, pulse, ticking, toms, { instrument: play.reed, line: answer, level: 0.4 }] },
      { chords: verse, parts: [...ground, drone, { instrument: play.piano, line: '. 3 . . | . 2 1 .', level: 0.35 }] },
    ],
  };
}

export function driving(): Piece {
  const verse = 'Am Am F G Am Am F E';
  const chorus = 'F G Am C F G E E';
  const tune = `A4 - . A4 C5 - E5 - | D5 - C5 - A4 - - . | F4 - A4 C5 - - A4 C5 | D5 - - B4 - - G4 - |
    A4 - . A4 C5 - E5 - | G5 - E5 - D5 - C5 - | A4 - C5 F5 - - E5 D5 | E5 - - - B4 - G#4 -`;
  const answer = `A5 - G5 F5 | G5 - - D5 - - B4 D5 | E5 - - - - - C5 D5 | E5 G5 E5 C5 |
    A5 - G5 F5 | G5 - - B5 - - G5 - | G#5 E5 | B4 .`;
  const hats: Part = { instrument: play.hat, line: 'o x o x o x o x', level: 0.09, pan: 0.4 };
  const beat: Part[] = [
    hats,
    { instrument: play.kick, line: 'x x x x', level: 0.5 },
    { instrument: play.snare, line: '. x . x | . x . x | . x . x | . . x . . o x x', level: 0.32, pan: -0.1 },
    { instrument: play.synthBass, line: '1 1 4 1 1 4 1 3', from: 'E2', level: 0.55 },
  ];
  const arpeggio = '1 3 4 3 5 3 4 3 1 3 4 3 6 5 4 3';
  const runs: Part = { instrument: play.pluck, line: arpeggio, from: 'E3', level: 0.24, pan: -0.45 };
  const stabs: Part = { instrument: play.brass, line: 'c . . c . . c .', from: 'G3', level: 0.3, pan: 0.35 };
  const strings: Part = { instrument: play.pad, line: 'c', from: 'A3', level: 0.3, pan: 0.3 };
  const drone: Part = { instrument: play.bass, line: '1 - - 1', from: 'E2', level: 0.5 };
  return {
    bpm: 132,
    hall: 0.3,
    sections: [
      { chords: verse, parts: [...beat, runs, stabs] },
      { chords: verse, parts: [...beat, stabs, { instrument: play.reed, line: tune, level: 0.55 }] },
      { chords: chorus, parts: [...beat, runs, strings, { instrument: play.brass, line: answer, level: 0.5 }] },
      { chords: 'Dm Dm Am Am F F G G', parts: [hats, drone, runs, strings] },
      { chords: verse, parts: [...beat, strings, { instrument: play.piano, line: tune, level: 0.55 }] },
    ],
  };
}

export function playful(): Piece {
  const verse = 'F Dm Gm C7 F Bb C7 F';
  const bridge = 'Bb Bb F F G7 G7 C C7';
  const tune = `A4 C5 F5 . C5 . A4 . | D5 . F5 D5 A4 - . . | Bb4 D5 G5 . D5 . Bb4 . | C5 . E5 G5 E5 - . . |
    A5 . G5 F5 C5 . A4 . | Bb4 D5 F5 . G5 F5 D5 . | E5 . C5 . G4 A4 Bb4 . | A4 . F4 . F5 . . .`;
  const answer = `D5 - - F5 Bb5 - F5 - | G5 F5 D5 - - - . . | C5 - - F5 A5 - F5 - | G5 F5 C5 - - - . . |
    B4 D5 G5 F5 | D5 B4 G4 . | C5 D5 E5 - G5 - E5 - | Bb4 - C5 .`;
  const band: Part[] = [
    { instrument: play.pluck, line: '. . c . . . c . | . . c . . c c .', from: 'A3', level: 0.36, pan: -0.4 },
    { instrument: play.kick, line: 'x . o .', level: 0.3 },
    { instrument: play.shaker, line: 'x o x o x o x o', level: 0.06, pan: 0.5 },
  ];
  const oompah: Part = { instrument: play.bass, line: '1 . 3 .', from: 'E2', level: 0.55 };
  const walking: Part = { instrument: play.bass, line: '1 2 3 2 | 1 3 4 3', from: 'E2', level: 0.5 };
  const blocks: Part = { instrument: play.woodblock, line: '. x . x | . . x . . o x .', level: 0.13, pan: 0.35 };
  const glints: Part = { instrument: play.bell, line: '. | . . . . 3 5 4 .', level: 0.28, pan: 0.3 };
  return {
    bpm: 116,
    swing: 0.28,
    hall: 0.3,
    sections: [
      { chords: verse, parts: [...band, oompah, { instrument: play.marimba, line: tune, level: 0.7 }] },
      { chords: bridge, parts: [...band, walking, blocks, { instrument: play.flute, line: answer, level: 0.45 }] },
      { chords: verse, parts: [...band, oompah, blocks, { instrument: play.reed, line: tune, level: 0.5 }] },
      { chords: 'Dm Bb F C Dm Bb Gm C7', parts: [...band, walking, glints] },
    ],
  };
}
