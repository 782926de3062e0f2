import { TICKS_PER_SECOND } from './clock.js';
import type { EntityId, Lasting, Playback } from './wire.js';

/** The lasting things of one kind. */
export type LastingOf<Kind extends Lasting['kind']> = Extract<Lasting, { kind: Kind }>;

type Look = Extract<Lasting, { entity: EntityId }>;

/** How the mission has an entity drawn, by the kind of each setting. */
export type Looks = { readonly [Kind in Look['kind']]?: LastingOf<Kind> };

const NO_LOOKS: Looks = {};

/** The sounds, looks, effects and camera that the mission has set for this player, and that last. */
export class Show {
  /** Null except in a replay, and while `mission dev` has paused the room. */
  playback: Playback | null = null;
  /** Loops of sounds and of effects, by key. One that is unchanged stays the same object. */
  readonly sounds = new Map<string, LastingOf<'sound'>>();
  readonly effects = new Map<string, LastingOf<'effect'>>();
  music: LastingOf<'music'> | null = null;
  sky: LastingOf<'sky'> | null = null;
  camera: LastingOf<'camera'> | null = null;
  cutscene: LastingOf<'cutscene'> | null = null;

  private readonly byKey = new Map<string, Lasting>();
  private readonly looks = new Map<EntityId, Looks>();

  /** How fast the game's time passes: 1, unless `playback` says otherwise. */
  get rate(): number {
    return this.playback?.rate ?? 1;
  }

  get keys(): string[] {
    return [...this.byKey.keys()];
  }

  /** It is the same object until one of them changes. */
  looksOf(entity: EntityId): Looks {
    return this.looks.get(entity) ?? NO_LOOKS;
  }

  /** The seconds since it began, at a view's tick. */
  ageOf({ sinceTick }: Lasting, tick: number): number {
    const { playback } = this;
    const played = playback ? playback.recordedTick + (tick - playback.tick) * playback.rate : tick;
    return Math.max(0, played - sinceTick) / TICKS_PER_SECOND;
  }

  /** Takes a `show` message in. */
  change({ set, removed }: { set: Lasting[]; removed: string[] }): void {
    for (const key of removed) {
      const old = this.byKey.get(key);
      if (old) this.file(old, false);
    }
    for (const lasting of set) {
      if (JSON.stringify(lasting) !== JSON.stringify(this.byKey.get(lasting.key))) this.file(lasting, true);
    }
  }

  private file(lasting: Lasting, stays: boolean): void {
    const keep = <Value>(map: Map<string, Value>, value: Value) =>
      stays ? map.set(lasting.key, value) : map.delete(lasting.key);
    keep(this.byKey, lasting);
    if (lasting.kind === 'sound') keep(this.sounds, lasting);
    else if (lasting.kind === 'effect') keep(this.effects, lasting);
    else if (lasting.kind === 'music') this.music = stays ? lasting : null;
    else if (lasting.kind === 'sky') this.sky = stays ? lasting : null;
    else if (lasting.kind === 'camera') this.camera = stays ? lasting : null;
    else if (lasting.kind === 'cutscene') this.cutscene = stays ? lasting : null;
    else if ('entity' in lasting) this.fileLook(lasting, stays);
  }

  private fileLook(look: Look, stays: boolean): void {
    const others = Object.entries(this.looksOf(look.entity)).filter(([kind]) => kind !== look.kind);
    const all = stays ? [...others, [look.kind, look] as const] : others;
    if (all.length > 0) this.looks.set(look.entity, Object.fromEntries(all));
    else this.looks.delete(look.entity);
  }
}
