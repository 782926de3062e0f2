import { expect, test } from 'vitest';
import type { Effect, EffectName, Vec3 } from '../src/client/index.js';
import { Show } from '../src/client/show.js';
import { Effects, MOST_LASTING, MOST_PASSING } from '../src/pages/game/view/effects/effects.js';
import { MOST_SCREENS, MOST_SPRITES, Sprites, type Sprite } from '../src/pages/game/view/effects/sprites.js';

const NAMES: EffectName[] = ['explosion', 'smoke', 'fire', 'sparks', 'confetti', 'splash', 'glow', 'beam', 'trail'];
const ON_ENTITY = { position: null, entity: 1 };
const spot = (position: Vec3) => ({ position, entity: null });

function effect(name: EffectName, traits: Partial<Effect> = {}): Effect {
  return { name, at: spot([0, 0, 0]), to: name === 'beam' ? spot([5, 0, 0]) : null, size: 1, color: null, ...traits };
}

/** One player's picture, from 20 m away. */
class Screen {
  readonly effects = new Effects();
  readonly show = new Show();
  /** Where the one entity is at a tick. */
  entityAt: (tick: number) => Vec3 | null = (tick) => [tick / 10, 0, 0];
  private readonly sprites = new Sprites();

  constructor(private tick = 0) {}

  keep(...effects: Effect[]): this {
    const set = effects.map((effect, key) => ({ ...effect, kind: 'effect' as const, key: `${key}`, sinceTick: 0 }));
    this.show.change({ set, removed: [] });
    return this;
  }

  /** The last of these frames, which are a tick each. */
  after(frames: number): Sprite[] {
    const { sprites, show } = this;
    for (let frame = 0; frame < frames; frame++) {
      const tick = ++this.tick;
      sprites.begin([0, 0, 20]);
      this.effects.draw(sprites, show, tick, show.rate / 60, ({ entity, position }) => {
        return (entity === null ? null : this.entityAt(tick)) ?? position;
      });
      sprites.end(0);
    }
    return sprites.kept.map(({ sprite }) => sprite);
  }
}

test.each(NAMES)('%s that is shown once is seen in its colour, and ends', (name) => {
  const screen = new Screen();
  screen.effects.play(effect(name, { at: ON_ENTITY, color: '#00ff00' }));
  const sprites = screen.after(12);
  expect(sprites.some(({ color }) => color.g > 2 * color.r)).toBe(true);
  expect(sprites.flatMap(({ at, radius, alpha }) => [...at, radius, alpha]).every(Number.isFinite)).toBe(true);
  expect(screen.after(180)).toEqual([]);
});

test.each(NAMES.filter((name) => name !== 'trail'))('lasting %s is the same for a late joiner', (name) => {
  const sprites = new Screen().keep(effect(name)).after(290);
  expect(sprites).not.toEqual([]);
  expect(new Screen(289).keep(effect(name)).after(1)).toEqual(sprites);
});

test('effects stand still in a paused replay, and end when they are taken away', () => {
  const screen = new Screen().keep(effect('fire'));
  screen.effects.play(effect('smoke'));
  screen.after(30);
  screen.show.playback = { seat: 0, rate: 0, tick: 30, recordedTick: 30 };
  expect(screen.after(1)).toEqual(screen.after(300));
  screen.effects.forget();
  screen.show.change({ set: [], removed: ['0'] });
  expect(screen.after(1)).toEqual([]);
});

test('a trail lies along the way that its entity came, but not across a teleport', () => {
  const screen = new Screen().keep(effect('trail', { at: ON_ENTITY }));
  const ends = screen.after(100).flatMap(({ at, to = at }) => [at[0], to[0]]);
  expect([Math.min(...ends), Math.max(...ends)]).toEqual([expect.closeTo(6.4), expect.closeTo(10)]);
  screen.entityAt = () => [50, 0, 0];
  expect(screen.after(2)).toEqual([]);
});

test('an explosion goes on where its entity was, and a loop waits for its entity', () => {
  const screen = new Screen().keep(effect('beam', { at: ON_ENTITY }));
  screen.effects.play(effect('explosion', { at: ON_ENTITY }));
  screen.after(1);
  screen.entityAt = () => null;
  const forms = screen.after(10).map(({ form }) => form);
  expect(forms).toContain('puff');
  expect(forms).not.toContain('band');
});

test('only the nearest lasting effects and the newest passing ones are drawn', () => {
  const beams = Array.from({ length: 2048 }, (_, far) => {
    return effect('beam', { at: spot([0, 0, far - 2047]), to: spot([1, 0, far - 2047]), size: 0.05 });
  });
  const depths = (sprites: Sprite[]) => sprites.filter(({ form }) => form === 'band').map(({ at }) => at[2]);
  const last = (count: number) => beams.slice(-count).map(({ at }) => at.position?.[2]);
  expect(depths(new Screen().keep(...beams).after(1))).toEqual(last(MOST_LASTING));
  const screen = new Screen();
  for (const beam of beams) screen.effects.play(beam);
  expect(depths(screen.after(1))).toEqual(last(MOST_PASSING));
});

test('sprites are bounded in number, and in the pixels that they cover', () => {
  const many = (one: Effect) => new Screen(600).keep(...Array<Effect>(64).fill(one)).after(1);
  expect(many(effect('confetti'))).toHaveLength(MOST_SPRITES);
  expect(many(effect('glow', { size: 100 }))).toHaveLength(MOST_SCREENS);
});
