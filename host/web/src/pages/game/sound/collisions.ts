import type { EntityId, Kind, ShownEntity } from '../../../client/index.js';
import { clamp, length } from '../../../client/math.js';
import { cue, from, varied, type Play } from './cue.js';
import type { Surroundings } from './surroundings.js';
import { Travel } from './travel.js';

const REACH_M = 70;
const MOST_BODIES = 32;
/** What engines, brakes and gravity may do to a velocity, in metres a second squared. More is a blow. */
const SMOOTH_ACCELERATION = 30;
/** The velocities of others change once in a state. */
const STATE_S = 0.05;
/** Changes of velocity beyond the smooth, in metres a second. */
const SOFTEST_BLOW = 1;
const HARD_BLOW = 11;
/** What has struck a body is still this near it when the blow shows. */
const STRIKER_MARGIN_M = 2;
const REST_S = 0.15;

/** The impacts of cars and props, and the bounces of balls, from sudden changes of velocity. */
export class Collisions {
  private travels = new Map<EntityId, Travel>();

  constructor(private readonly play: Play) {}

  forget(): void {
    this.travels.clear();
  }

  update(around: Surroundings): void {
    const { view } = around;
    const isLoose = (entity: ShownEntity) => {
      const kind = view.kindOf(entity);
      const moves = kind?.is === 'car' || (kind?.is === 'prop' && kind.solid && kind.mass > 0);
      return moves && entity.parent === undefined && around.seemsToBe(entity) !== null;
    };
    const travels = new Map<EntityId, Travel>();
    for (const body of around.nearest(MOST_BODIES, REACH_M, isLoose)) {
      const travel = this.travels.get(body.id) ?? new Travel(body, around);
      travels.set(body.id, travel);
      travel.advance(body, around, this.play);
      if (travel.counts) this.listen(body, travel, around);
    }
    this.travels = travels;
  }

  private listen(body: ShownEntity, travel: Travel, around: Surroundings): void {
    const error = around.speedError * Math.max(length(travel.before), length(travel.velocity));
    const blow = length(travel.change) - error - SMOOTH_ACCELERATION * Math.max(STATE_S, around.seconds);
    const kind = around.view.kindOf(body);
    if (blow < SOFTEST_BLOW || !kind) return;
    // No wall makes a thing faster. With nothing near to strike it, it has jumped, or was pushed or put a short way.
    const spedUp = length(travel.velocity) > length(travel.before) + SOFTEST_BLOW;
    if (spedUp && !around.touches(body, STRIKER_MARGIN_M)) {
      travel.rest();
      return;
    }
    travel.rest(REST_S);
    const name = kind.is === 'prop' && kind.shape === 'ball' ? 'bounce' : 'impact';
    const volume = clamp(blow / HARD_BLOW, 0.15, 1.2);
    this.play(cue(name, { ...from(body.position, REACH_M), volume, pitch: varied(pitchBySize(kind)) }));
  }
}

/** Large things sound low: a car at about 0.8, and a grenade at 2. */
const pitchBySize = ({ size }: Kind) => clamp(1.35 * length(size) ** -0.35, 0.6, 2.2);
