import type { Caption } from './caption.js';
import { CATALOGUE, isBuiltIn } from './catalogue.js';
import type { Cue } from './cue.js';
import type { Heard } from './hearing.js';

/** The same words wait this long, or less if they now come from another side. */
const REPEAT_S = 5;
const OTHER_SIDE_S = 1.5;
/** No more than so many come within `REPEAT_S`: nobody could read them. */
const MOST_RECENT = 5;
/** Fainter than this, nobody who hears would notice it either. */
const FAINTEST_GAIN = 0.01;

/** Chooses which sounds are put into words. It reads no clock, and needs no audio. */
export class Captioner {
  private recent: (Caption & { at: number })[] = [];
  /** The words of each loop that has been announced, until it is out of earshot. */
  private announced = new Map<string, string>();

  constructor(private readonly show: (caption: Caption) => void) {}

  once(cue: Cue, heard: Heard, now: number): void {
    this.offer(wordsFor(cue), cue, heard, now);
  }

  /** Takes all the loops that are in earshot. One that had to wait for its turn is announced later. */
  loops(loops: { key: string; cue: Cue; heard: Heard }[], now: number): void {
    const announced = new Map<string, string>();
    for (const { key, cue, heard } of loops) {
      const text = wordsFor(cue);
      if (this.announced.get(key) === text || this.offer(text, cue, heard, now)) announced.set(key, text);
    }
    this.announced = announced;
  }

  /** Returns whether the player has now been told. */
  private offer(text: string, { volume }: Cue, { gain, side }: Heard, now: number): boolean {
    if (text === '' || gain * volume < FAINTEST_GAIN) return false;
    this.recent = this.recent.filter(({ at }) => now - at < REPEAT_S);
    if (this.recent.some((old) => old.text === text && (old.side === side || now - old.at < OTHER_SIDE_S))) return true;
    if (this.recent.length >= MOST_RECENT) return false;
    this.recent.push({ text, side, at: now });
    this.show({ text, side });
    return true;
  }
}

function wordsFor({ caption, name }: Cue): string {
  return caption ?? (isBuiltIn(name) ? CATALOGUE[name].caption : undefined) ?? '';
}
