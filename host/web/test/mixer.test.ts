import { beforeEach, expect, test, vi } from 'vitest';
import { cue } from '../src/pages/game/sound/cue.js';
import type { Library } from '../src/pages/game/sound/library.js';
import { Mixer, MOST_ALIKE, MOST_LOOPS, MOST_ONCE, type Placed } from '../src/pages/game/sound/mixer.js';
import type { Buses } from '../src/pages/game/sound/output.js';
import type { Tuning } from '../src/pages/game/sound/voice.js';

/** The voices that have started, and have not been told to stop. */
const voices = vi.hoisted(() => new Set<{ recording: string; weight: number }>());

vi.mock('../src/pages/game/sound/voice.js', () => ({
  Voice: class {
    readonly ageS = 1;
    weight: number;

    constructor(
      _: unknown,
      readonly recording: string,
      { gain }: Tuning,
    ) {
      this.weight = gain;
      voices.add(this);
    }

    tune({ gain }: Tuning): void {
      this.weight = gain;
    }

    stop(): void {
      voices.delete(this);
    }
  },
}));

beforeEach(() => voices.clear());

function setUp(...late: string[]) {
  const context = { currentTime: 0 };
  const coming = new Set(late);
  const library = { get: ({ name }: { name: string }) => (coming.has(name) ? 'coming' : name), onChange() {} };
  const arrive = (name: string) => {
    coming.delete(name);
    library.onChange();
  };
  return { context, arrive, mixer: new Mixer({ context } as Buses, library as unknown as Library) };
}

const placed = (name: string, gain = 1): Placed => ({
  cue: { ...cue('pop'), name },
  tuning: () => ({ gain, pan: 0, pitch: 1, dullness: 0 }),
});
/** 1 to 100, out of order. */
const GAINS = Array.from({ length: 100 }, (_, n) => ((n * 37) % 100) + 1);
const loudest = (count: number) => Array.from({ length: count }, (_, n) => 100 - n);
const weights = () => [...voices].map(({ weight }) => weight).sort((a, b) => b - a);
const names = () => [...voices].map(({ recording }) => recording);

test('of a flood of sounds, the loudest keep their voices', () => {
  const { mixer } = setUp();
  for (const gain of GAINS) mixer.play(placed(`sound ${gain}`, gain));
  expect(weights()).toEqual(loudest(MOST_ONCE));
});

test('one sound has only a few voices', () => {
  const { mixer } = setUp();
  for (const gain of GAINS) mixer.play(placed('shot', gain));
  expect(weights()).toEqual(loudest(MOST_ALIKE));
});

test('the loudest loops play, and a key that gets another sound changes to it', () => {
  const { mixer } = setUp();
  mixer.loop(new Map(GAINS.map((gain) => [String(gain), placed('wind', gain)])));
  expect(weights()).toEqual(loudest(MOST_LOOPS));
  mixer.loop(new Map([['100', placed('alarm')]]));
  expect(names()).toEqual(['alarm']);
});

test('a sound waits for its recording, but not for long', () => {
  const { mixer, context, arrive } = setUp('soon', 'late');
  for (const name of ['soon', 'late']) mixer.play(placed(name));
  arrive('soon');
  context.currentTime = 10;
  arrive('late');
  expect(names()).toEqual(['soon']);
});

test('music plays on until the next piece is ready', () => {
  const { mixer, arrive } = setUp('tense');
  mixer.setMusic({ name: 'calm', volume: 1 });
  mixer.setMusic({ name: 'tense', volume: 1 });
  expect(names()).toEqual(['calm']);
  arrive('tense');
  mixer.setMusic({ name: 'tense', volume: 1 });
  expect(names()).toEqual(['tense']);
  mixer.setMusic(null);
  expect(names()).toEqual([]);
});
