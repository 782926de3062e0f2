/** Joins the predicted poses with the interpolated world. */

import type { Kind } from '../kinds.js';
import { add, quatOf, rotate, sub, wrapAngle } from '../math.js';
import { partAt, partPose, type Poses } from '../pose.js';
import { inverse, multiply, rotationOf } from '../rotation.js';
import type { Instant, ShownEntity } from '../timeline.js';
import type { Entity, EntityId, State } from '../wire.js';
import type { Interpolated } from './smoother.js';

type Kinds = ReadonlyMap<string, Kind>;

export function posesIn({ entities, parts }: Instant, newest: State): Interpolated {
  return (key) => {
    if (typeof key === 'string') return partPose(parts.find(({ name }) => name === key) ?? { offset: [0, 0, 0] });
    const [shown, latest] = [entities, newest.entities].map((list) => list.some((it) => it.id === key && isRider(it)));
    // One who gets in or out is put there, and doesn't drift through the car's side.
    return shown || latest ? undefined : entities.find(({ id }) => id === key);
  };
}

/** Puts what has a pose, and whatever rides on it, in its place. */
export function withPoses(instant: Instant, newest: State, poses: Poses, kinds: Kinds): Instant {
  const entities = new Map<EntityId, ShownEntity>(instant.entities.map((entity) => [entity.id, entity]));
  const parts = new Map(instant.parts.map((part) => [part.name, part]));
  const riders = newest.entities.filter((entity) => isRider(entity) && !poses.has(entity.id));
  const place = (base: Entity, shown: ShownEntity) => {
    entities.set(shown.id, shown);
    for (const rider of riders) if (rider.parent === base.id) place(rider, carry(rider, base, shown, kinds));
  };
  for (const [key, pose] of poses) {
    if (typeof key === 'string') {
      const part = newest.parts.find(({ name }) => name === key) ?? { name: key, visible: true, solid: true };
      parts.set(key, partAt(part, pose));
    } else {
      const base = newest.entities.find(({ id }) => id === key) ?? entities.get(key);
      const { position, rotation, velocity, crouching } = pose;
      if (base) place(base, { ...base, position, rotation, velocity, crouching });
    }
  }
  return { entities: [...entities.values()].sort((a, b) => a.id - b.id), parts: [...parts.values()] };
}

const isRider = (entity: Entity) => entity.parent !== undefined;

/** Moves `rider` as its carrier has moved. A person stands upright, whether it carries or rides. */
function carry(rider: Entity, from: Entity, to: ShownEntity, kinds: Kinds): ShownEntity {
  const isPerson = ({ kind }: Entity) => kinds.get(kind)?.is === 'person';
  const frameOf = (entity: Entity) => quatOf(isPerson(entity) ? [entity.rotation[0], 0, 0] : entity.rotation);
  const turn = multiply(frameOf(to), inverse(frameOf(from)));
  return {
    ...rider,
    position: add(to.position, rotate(turn, sub(rider.position, from.position))),
    rotation: isPerson(rider)
      ? add(rider.rotation, [wrapAngle(to.rotation[0] - from.rotation[0]), 0, 0])
      : rotationOf(multiply(turn, frameOf(rider))),
    velocity: to.velocity,
  };
}
