import * as THREE from 'three';
import { clamp } from '../../../../client/math.js';
import { timeIn, type Direction } from '../figures/figure.js';
import { isStance } from '../figures/person-poses.js';
import { gaitOf } from '../figures/stance.js';
import { isCycle, type Purpose } from './clip-names.js';
import type { Model } from './model.js';
import type { InPlace } from './root-motion.js';

/** What stands in for a clip that the model lacks, in order. */
const STAND_INS: Partial<Record<Purpose, Purpose[]>> = {
  walk: ['run'],
  run: ['walk'],
  sneak: ['walk', 'run'],
};

/** In heights a second, for a clip that stays on the spot and so doesn't tell. */
const USUAL_SPEEDS: Partial<Record<Purpose, number>> = { walk: 0.85, run: 2.5, sneak: 0.7 };
/** Beyond these multiples of its own rate a clip looks worse than feet that slide. */
const RATES = [0.5, 2.2] as const;
/** A blow is dealt at once, so its clip is hurried into this time. */
const STRIKE_S = 0.5;

export interface Choice {
  clip: THREE.AnimationClip | null;
  time: number;
  /** What the entity is to be seen doing. Null for a clip of the mission's that is no stance. */
  wanted: Purpose | null;
  /** Whether the clip shows that. If not, the figure makes up for it as it can. */
  shown: boolean;
}

/** Says which clip a model plays, and where in it it is. */
export class ClipChooser {
  private wanted: Purpose | null = null;
  /** Since `wanted` changed. */
  private age = 0;
  /** The share of a step's cycle, which a walk hands on to a run. */
  private phase = 0;
  private sinceStrike = Infinity;

  constructor(private readonly model: Model) {}

  strike(): void {
    this.sinceStrike = 0;
  }

  choose(direction: Direction): Choice {
    const { repertoire, kind } = this.model;
    const { seconds, holds, entity, stance } = direction;
    const speed = gaitOf(entity).speed;
    this.sinceStrike += seconds;
    let wanted = kind.is === 'person' ? purposeOf(direction, speed) : 'idle';

    const isDead = kind.is === 'person' && entity.health === 0;
    for (const cue of isDead ? [] : direction.cues) {
      const clip = repertoire.named(cue.clip)?.clip;
      const time = timeIn(cue, clip?.duration ?? 2);
      if (time === null) continue;
      if (clip && stance !== 'sit') return { clip, time, wanted: null, shown: true };
      // A stance that it has no clip for is made up for. Any other name leaves the choice to its movement.
      if (kind.is === 'person' && stance !== 'sit' && isStance(cue.clip)) wanted = cue.clip;
    }
    const blow =
      holds === 'club' && !isDead && this.sinceStrike < STRIKE_S ? repertoire.for('strike')?.clip : undefined;
    if (blow) return { clip: blow, time: (this.sinceStrike / STRIKE_S) * blow.duration, wanted: 'strike', shown: true };

    // One that is first seen dead or sitting has been so for a while.
    if (wanted !== this.wanted) this.age = this.wanted === null && wanted !== 'idle' ? 60 : 0;
    this.wanted = wanted;
    this.age += seconds;
    const purpose = [wanted, ...(STAND_INS[wanted] ?? []), 'idle' as const].find((one) => repertoire.for(one));
    const found = purpose && repertoire.for(purpose);
    if (!found) return { clip: null, time: 0, ...this.model.standing, wanted, shown: false };
    return { clip: found.clip, time: this.advance(purpose, found, speed, seconds), wanted, shown: purpose === wanted };
  }

  private advance(purpose: Purpose, found: InPlace, speed: number, seconds: number): number {
    const { duration, name } = found.clip;
    if (duration <= 0) return 0;
    const usual = USUAL_SPEEDS[purpose];
    if (usual === undefined) {
      // Mixamo's loop and Quaternius's way down have the same names, and both end in the pose.
      const ends = purpose === 'die' || (['jump', 'sit', 'crouch', 'aim'].includes(purpose) && !isCycle(name));
      return ends ? Math.min(this.age, duration) : this.age % duration;
    }
    const height = this.model.kind.size[1];
    const travelled = found.speed * this.model.scale;
    const natural = travelled > 0.2 * height ? travelled : usual * height;
    const rate = (speed < 0 ? -1 : 1) * clamp(Math.abs(speed) / natural, ...RATES);
    this.phase = THREE.MathUtils.euclideanModulo(this.phase + (rate * seconds) / duration, 1);
    return this.phase * duration;
  }
}

function purposeOf({ stance, holds }: Direction, speed: number): Purpose {
  if (stance === 'crouch' && speed !== 0) return 'sneak';
  return stance === 'idle' && holds && holds !== 'club' ? 'aim' : stance;
}
