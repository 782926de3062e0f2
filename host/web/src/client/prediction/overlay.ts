/** Joins the predicted poses with the interpolated world. */

import { add, quatOf, rotate, sub, turnBetween, unrotate } from '../math.js';
import type { Instant, ShownEntity } from '../timeline.js';
import type { Entity, EntityId, State } from '../wire.js';
import { partPose, type Poses } from './pose.js';
import type { Interpolated } from './smoother.js';

export function posesIn({ entities, parts }: Instant, newest: State): Interpolated {
  return (key) => {
    if (typeof key === 'string') return partPose(parts.find(({ name }) => name === key)?.offset ?? [0, 0, 0]);
    const [shown, latest] = [entities, newest.entities].map((list) => list.some((it) => it.id === key && isRider(it)));
    // One who gets in or out is put there, and doesn't drift through the car's side.
    return shown || latest ? undefined : entities.find(({ id }) => id === key);
  };
}

/** Puts what has a pose, and whatever rides on it, in its place. */
export function withPoses(instant: Instant, newest: State, poses: Poses): Instant {
  const entities = new Map<EntityId, ShownEntity>(instant.entities.map((entity) => [entity.id, entity]));
  const parts = new Map(instant.parts.map((part) => [part.name, part]));
  const place = (base: Entity, shown: ShownEntity) => {
    entities.set(shown.id, shown);
    for (const rider of newest.entities) {
      if (rider.parent === base.id && !poses.has(rider.id)) place(rider, carry(rider, base, shown));
    }
  };
  for (const [key, pose] of poses) {
    if (typeof key === 'string') {
      const part = newest.parts.find(({ name }) => name === key) ?? { name: key, visible: true, solid: true };
      parts.set(key, { ...part, offset: pose.position });
    } else {
      const base = newest.entities.find(({ id }) => id === key) ?? entities.get(key);
      if (base) place(base, { ...base, ...pose });
    }
  }
  return { entities: [...entities.values()].sort((a, b) => a.id - b.id), parts: [...parts.values()] };
}

const isRider = (entity: Entity) => entity.parent !== undefined;

function carry(rider: Entity, from: Entity, to: ShownEntity): ShownEntity {
  const seat = unrotate(quatOf(from.rotation), sub(rider.position, from.position));
  return {
    ...rider,
    position: add(to.position, rotate(quatOf(to.rotation), seat)),
    rotation: add(rider.rotation, [turnBetween(from.rotation, to.rotation)[0], 0, 0]),
    velocity: to.velocity,
  };
}
