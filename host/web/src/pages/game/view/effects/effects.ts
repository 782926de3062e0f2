import type { Effect, LastingOf, Show, Spot, Vec3 } from '../../../../client/index.js';
import { distance } from '../../../../client/math.js';
import { noise } from '../noise.js';
import { ShownEffect } from './effect.js';
import type { Sprites } from './sprites.js';

/** Of those that are shown once, the oldest make way. */
export const MOST_PASSING = 192;
/** Of those that last, the nearest are drawn. */
export const MOST_LASTING = 64;

/** Null while it is on an entity that the player isn't told of. */
export type PlaceOf = (spot: Spot) => Vec3 | null;

/** Something that is drawn for a while. */
export interface Passing {
  lifeS: number;
  draw(sprites: Sprites, age: number, placeOf: PlaceOf): void;
}

/** The mission's effects, and those of shots and blasts. */
export class Effects {
  private passing: (Passing & { age: number })[] = [];
  private readonly lasting = new WeakMap<LastingOf<'effect'>, ShownEffect>();
  private played = 0;

  /** Shows an effect once. */
  play(effect: Effect): void {
    const shown = new ShownEffect(effect, seedOf(this.played++), false);
    // It plays on where its entity was last seen: what explodes is often gone at once.
    let at: Vec3 | null = null;
    this.add({
      lifeS: shown.lifeS,
      draw(sprites, age, placeOf) {
        at = placeOf(at ? { ...effect.at, position: at } : effect.at);
        if (at) shown.draw(sprites, age, at, effect.to && placeOf(effect.to));
      },
    });
  }

  add(passing: Passing): void {
    if (this.passing.push({ ...passing, age: 0 }) > MOST_PASSING) this.passing.shift();
  }

  /** After a jump in time or space, what was passing is over. */
  forget(): void {
    this.passing = [];
  }

  /** `seconds` are the game's since the last frame. However long that is, each effect is drawn at least once. */
  draw(sprites: Sprites, show: Show, tick: number, seconds: number, placeOf: PlaceOf): void {
    for (const passing of [...this.passing].reverse()) {
      passing.draw(sprites, passing.age, placeOf);
      passing.age += seconds;
    }
    this.passing = this.passing.filter(({ age, lifeS }) => age < lifeS);

    const placed = [...show.effects.values()].flatMap((effect) => {
      const [at, to] = [placeOf(effect.at), effect.to && placeOf(effect.to)];
      return at ? [{ effect, at, to, away: Math.min(distance(at, sprites.eye), distance(to ?? at, sprites.eye)) }] : [];
    });
    for (const { effect, at, to } of placed.sort((a, b) => a.away - b.away).slice(0, MOST_LASTING)) {
      const shown = this.lasting.get(effect) ?? new ShownEffect(effect, seedOfKey(effect.key), true);
      this.lasting.set(effect, shown);
      shown.draw(sprites, show.ageOf(effect, tick), at, to);
    }
  }
}

/** Far apart, since an effect's particles count on from it. */
const seedOf = (number: number) => Math.floor(noise(number) * 2 ** 30);

function seedOfKey(key: string): number {
  return new TextEncoder().encode(key).reduce((seed, byte) => seedOf(seed + byte), 0);
}
