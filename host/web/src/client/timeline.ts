import { TICK_S } from './clock.js';
import { distance, lerp, scale, sub, type Vec3 } from './math.js';
import { lerpPose, partAt, partPose } from './pose.js';
import { lerpRotation } from './rotation.js';
import type { Entity, PartState, State } from './wire.js';

/** An entity at one instant between states. */
export type ShownEntity = Entity & { velocity: Vec3 };

export interface Instant {
  entities: ShownEntity[];
  parts: PartState[];
}

const KEPT_STATES = 40;
/** When states are late, things glide on this long and then stand. */
const MOST_EXTRAPOLATED_TICKS = 6;
/** Nothing travels this fast, in metres a second: it was put there, and must not be seen sweeping across the map. */
const TELEPORT_SPEED = 120;

/** The recent states, and the world at any instant among them. */
export class Timeline {
  private readonly states: State[] = [];

  add(state: State): void {
    while ((this.states.at(-1)?.tick ?? -1) >= state.tick) this.states.pop();
    if (this.states.push(state) > KEPT_STATES) this.states.shift();
  }

  at(tick: number): Instant {
    const next = this.states.findIndex((state) => state.tick >= tick);
    const index = next < 0 ? this.states.length - 1 : next;
    const after = this.states[index];
    if (!after) return { entities: [], parts: [] };
    const before = this.states[index - 1] ?? after;
    const span = Math.max(1, after.tick - before.tick);
    const share = Math.max(0, Math.min(tick, after.tick + MOST_EXTRAPOLATED_TICKS) - before.tick) / span;
    const earlier = new Map(before.entities.map((entity) => [entity.id, entity]));
    return {
      entities: after.entities.map((entity) => blend(earlier.get(entity.id), entity, share, span * TICK_S)),
      parts: after.parts.map((part) => {
        const from = before.parts.find(({ name }) => name === part.name) ?? part;
        return partAt(part, lerpPose(partPose(from), partPose(part), Math.min(share, 1)));
      }),
    };
  }
}

function blend(from: Entity | undefined, to: Entity, share: number, seconds: number): ShownEntity {
  if (!from || from.parent !== to.parent || distance(from.position, to.position) > TELEPORT_SPEED * seconds) {
    return { ...to, velocity: [0, 0, 0] };
  }
  return {
    ...to,
    position: lerp(from.position, to.position, share),
    rotation: lerpRotation(from.rotation, to.rotation, share),
    velocity: scale(sub(to.position, from.position), 1 / seconds),
  };
}
