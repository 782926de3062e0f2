import type { Cue } from './cue.js';
import type { Library } from './library.js';
import type { Buses } from './output.js';
import { Voice, type Tuning } from './voice.js';

/** A cue with how it sounds from where the listener is, whenever that is asked. */
export interface Placed {
  cue: Cue;
  tuning: () => Tuning;
}

interface Playing {
  placed: Placed;
  voice: Voice;
}

export const MOST_ONCE = 24;
export const MOST_LOOPS = 12;
/** More of one sound at a time is only louder. */
export const MOST_ALIKE = 5;
const MOST_FADING = 12;
const MOST_WAITING = 32;
/** Two of one sound closer than this are heard as one, with a hollow ring. */
const TOGETHER_S = 0.015;
const FAINTEST_GAIN = 0.004;
/** A loop that plays keeps its place against one that is less than this much louder, so the two don't take turns. */
const PLAYING_ADVANTAGE = 1.3;
const USUAL_PATIENCE_S = 0.25;
const CUT_S = 0.02;
const LOOP_FADE_IN_S = 0.06;
const LOOP_FADE_OUT_S = 0.2;
const MUSIC_FADE_S = 2;

/** Gives a bounded number of voices to the loudest sounds. */
export class Mixer {
  private once: Playing[] = [];
  private readonly loops = new Map<string, Playing>();
  private music: { name: string; voice: Voice } | null = null;
  private fading: Voice[] = [];
  private waiting: { placed: Placed; until: number }[] = [];

  constructor(
    private readonly buses: Buses,
    private readonly library: Library,
  ) {
    library.onChange = () => {
      const now = buses.context.currentTime;
      for (const { placed, until } of this.waiting.splice(0)) if (now <= until) this.start(placed, until);
    };
  }

  play(placed: Placed): void {
    this.start(placed, this.buses.context.currentTime + (placed.cue.patienceS ?? USUAL_PATIENCE_S));
  }

  /** Has the sounds that are played once follow their places. */
  follow(): void {
    this.once = this.once.filter(({ voice }) => !voice.ended);
    for (const { placed, voice } of this.once) if (placed.cue.at) voice.tune(placed.tuning());
  }

  /** Takes all the loops that there are now, by key. */
  loop(wanted: ReadonlyMap<string, Placed>): void {
    const weighed = [...wanted].map(([key, placed]) => {
      const tuning = placed.tuning();
      return { key, placed, tuning, weight: tuning.gain * (this.loops.has(key) ? PLAYING_ADVANTAGE : 1) };
    });
    const loudest = weighed
      .filter(({ weight }) => weight >= FAINTEST_GAIN)
      .sort((a, b) => b.weight - a.weight)
      .slice(0, MOST_LOOPS);
    for (const [key, old] of this.loops) {
      if (loudest.some((loop) => loop.key === key && loop.placed.cue.name === old.placed.cue.name)) continue;
      this.loops.delete(key);
      this.release(old.voice, LOOP_FADE_OUT_S);
    }
    for (const { key, placed, tuning } of loudest) {
      const playing = this.loops.get(key);
      if (playing) playing.voice.tune(tuning);
      else this.startLoop(key, placed, tuning);
    }
  }

  /** The old piece plays on until the new one is ready to fade in. */
  setMusic(wanted: { name: string; volume: number } | null): void {
    const tuning = { gain: wanted?.volume ?? 0, pan: 0, pitch: 1, dullness: 0 };
    if (wanted?.name === this.music?.name) return this.music?.voice.tune(tuning);
    const recording = wanted && this.library.get(wanted);
    if (recording === 'coming') return;
    if (this.music) this.release(this.music.voice, MUSIC_FADE_S);
    this.music = null;
    if (!wanted || !recording) return;
    const voice = new Voice(this.buses.music, recording, tuning, { fadeInS: MUSIC_FADE_S, from: 0 });
    this.music = { name: wanted.name, voice };
  }

  /** Ends what would be stale after a silence. */
  dropMoments(): void {
    this.waiting = [];
    for (const { voice } of this.once.splice(0)) voice.stop(CUT_S);
  }

  private start(placed: Placed, until: number): void {
    const tuning = placed.tuning();
    const recording = tuning.gain < FAINTEST_GAIN ? null : this.library.get(placed.cue);
    if (recording === 'coming') {
      this.waiting = [...this.waiting, { placed, until }].slice(-MOST_WAITING);
    } else if (recording && this.makeRoom(placed.cue, tuning)) {
      this.once.push({ placed, voice: new Voice(this.buses.effects, recording, tuning) });
    }
  }

  /** Takes the voice of the faintest rival, if one is needed. Returns false if the new sound is the faintest. */
  private makeRoom({ name, file, pitch }: Cue, { gain }: Tuning): boolean {
    this.once = this.once.filter(({ voice }) => !voice.ended);
    const alike = this.once.filter(({ placed: { cue } }) => cue.name === name && cue.file === file);
    const isTwin = ({ placed, voice }: Playing) => voice.ageS < TOGETHER_S && placed.cue.pitch === pitch;
    if (alike.some((old) => isTwin(old) && old.voice.weight >= gain / 2)) return false;
    if (alike.length < MOST_ALIKE && this.once.length < MOST_ONCE) return true;
    const rivals = alike.length < MOST_ALIKE ? this.once : alike;
    const faintest = rivals.reduce((a, b) => (a.voice.weight <= b.voice.weight ? a : b));
    if (faintest.voice.weight >= gain) return false;
    this.once = this.once.filter((playing) => playing !== faintest);
    this.release(faintest.voice, CUT_S);
    return true;
  }

  private startLoop(key: string, placed: Placed, tuning: Tuning): void {
    const recording = this.library.get(placed.cue);
    if (!recording || recording === 'coming') return;
    // Two engines in step would sound like one in a pipe.
    const hasTwin = [...this.loops.values()].some((other) => other.placed.cue.name === placed.cue.name);
    const loop = { fadeInS: LOOP_FADE_IN_S, from: hasTwin ? Math.random() : 0 };
    this.loops.set(key, { placed, voice: new Voice(this.buses.effects, recording, tuning, loop) });
  }

  private release(voice: Voice, fadeS: number): void {
    voice.stop(fadeS);
    this.fading = [...this.fading.filter(({ ended }) => !ended), voice];
    if (this.fading.length > MOST_FADING) this.fading.shift()?.stop(CUT_S);
  }
}
