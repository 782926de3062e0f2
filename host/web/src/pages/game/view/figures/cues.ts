import type { EntityId, Moment, Show } from '../../../../client/index.js';
import type { Cue } from './figure.js';

type Once = Extract<Moment, { kind: 'animation' }>;

/** A clip that is played once is forgotten after this long. Only its figure knows its length. */
const LONGEST_ONCE_S = 60;

/** The clips that the mission has asked for. */
export class Cues {
  private readonly once = new Map<EntityId, Once & { age: number }>();

  play(once: Once): void {
    this.once.set(once.entity, { ...once, age: 0 });
  }

  pass(seconds: number): void {
    for (const [entity, once] of this.once) if ((once.age += seconds) > LONGEST_ONCE_S) this.once.delete(entity);
  }

  clear(): void {
    this.once.clear();
  }

  /** One that is played once comes before one that lasts, which goes on afterwards. */
  of(entity: EntityId, show: Show, tick: number): Cue[] {
    const cues: Cue[] = [];
    const once = this.once.get(entity);
    if (once) cues.push({ clip: once.clip, seconds: once.age * once.speed, playback: 'once' });
    const lasting = show.looksOf(entity).animation;
    if (lasting) {
      const seconds = show.ageOf(lasting, tick) * lasting.speed;
      cues.push({ clip: lasting.clip, seconds, playback: lasting.looped ? 'looped' : 'held' });
    }
    return cues;
  }
}
