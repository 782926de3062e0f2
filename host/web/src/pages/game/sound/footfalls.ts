import type { EntityId, ShownEntity } from '../../../client/index.js';
import { clamp, flat, length } from '../../../client/math.js';
import { Footing } from '../view/footing.js';
import { cue, from, varied, type Play } from './cue.js';
import type { Surroundings } from './surroundings.js';
import { Travel } from './travel.js';

interface Walker {
  travel: Travel;
  grounded: boolean;
  /** The share of a stride that is left until a foot comes down. */
  strideLeft: number;
  /** The fastest that it has fallen since it left the ground. */
  fall: number;
}

const REACH_M = 22;
/** More people than this are only a patter, and each costs a ray in every frame. */
const MOST_WALKERS = 10;
/** Feet this near the ground are on it: a capsule rides above a slope. */
const GROUND_GAP_M = 0.3;
/** Speeds, in metres a second. */
const SLOWEST_WALK = 0.6;
const RUN = 6;
const FASTEST_RUN = 20;
const LEVEL = 0.3;
const SLOWEST_JUMP = 2.5;
const SOFTEST_LANDING = 3.5;
const HARD_LANDING = 10;
const CROUCHING_VOLUME = 0.25;
/** The player's own steps never stop, so they are kept below those of others nearby. */
const OWN_STEP_VOLUME = 0.55;

/** The steps, jumps and landings of the people nearby. */
export class Footfalls {
  private walkers = new Map<EntityId, Walker>();
  private readonly footing = new Footing();

  constructor(private readonly play: Play) {}

  forget(): void {
    this.walkers.clear();
  }

  update(around: Surroundings): void {
    const { view } = around;
    this.footing.update(view, around.wallSeconds);
    const walks = (entity: ShownEntity) =>
      view.kindOf(entity)?.is === 'person' &&
      around.seemsToBe(entity) === 'person' &&
      entity.parent === undefined &&
      entity.health !== 0;
    const walkers = new Map<EntityId, Walker>();
    for (const person of around.nearest(MOST_WALKERS, REACH_M, walks)) {
      const fresh = () => ({ travel: new Travel(person, around), grounded: true, strideLeft: 0, fall: 0 });
      const walker = this.walkers.get(person.id) ?? fresh();
      walkers.set(person.id, walker);
      this.follow(person, walker, around);
    }
    this.walkers = walkers;
  }

  private follow(person: ShownEntity, walker: Walker, around: Surroundings): void {
    const { travel, grounded: wasGrounded } = walker;
    travel.advance(person, around, this.play);
    const stride = around.inGameTime(this.footing.strideOf(person, around.view));
    const climb = stride[1];
    // On a ledge the ray misses the ground that the rim of the capsule rests on.
    const staysLevel = Math.abs(climb) < LEVEL && (wasGrounded || Math.abs(travel.change[1]) > SOFTEST_LANDING);
    walker.grounded = staysLevel || around.isOnGround(person, person.position, GROUND_GAP_M);
    const fall = travel.counts ? Math.max(walker.fall, -climb) : 0;
    walker.fall = walker.grounded ? 0 : fall;
    if (!travel.counts) return;

    const isOwn = person === around.view.pawn;
    const place = isOwn ? {} : from(person.position, REACH_M);
    const speed = length(flat(stride));
    if (!walker.grounded) {
      if (wasGrounded && climb > SLOWEST_JUMP) this.play(cue('jump', { ...place, volume: 0.7, pitch: varied() }));
    } else if (!wasGrounded && fall > SOFTEST_LANDING) {
      this.play(cue('land', { ...place, volume: Math.min(1.3, fall / HARD_LANDING), pitch: varied() }));
      walker.strideLeft = 1;
    } else if (speed < SLOWEST_WALK || speed > FASTEST_RUN) {
      walker.strideLeft = Math.min(walker.strideLeft, 0.3);
    } else if ((walker.strideLeft -= stepsPerSecond(speed) * around.seconds) <= 0) {
      walker.strideLeft = Math.max(0.5, walker.strideLeft + 1);
      const volume = clamp(speed / RUN, 0.5, 1.2) * (person.crouching ? CROUCHING_VOLUME : 1);
      this.play(cue('step', { ...place, volume: volume * (isOwn ? OWN_STEP_VOLUME : 1), pitch: varied() }));
    }
  }
}

/** Whoever goes faster mostly takes longer steps. */
const stepsPerSecond = (speed: number) => 1.35 * Math.sqrt(speed);
