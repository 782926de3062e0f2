// One object for each entity, so that `===`, `instanceof` and `Map` work on what events give back.

import { Entity, Person } from './entity.js';
import { kindOf } from './host/entities.js';
import { ticks } from './host/run.js';
import { seatOf } from './host/seats.js';
import { TICKS_PER_SECOND } from './timer.js';

const known = new Map<number, Entity>();

/** What the mission spawned, in the order to be looked at, with the tick at which each was first missed. */
const spawned = new Map<number, number | undefined>();

export function entityOf(id: number): Entity {
  return known.get(id) ?? (seatOf(id) === undefined ? new Entity(id) : personOf(id));
}

/** An id that wasn't spawned is a pawn's, and lasts all through the run. */
export function personOf(id: number): Person {
  const found = known.get(id);
  if (found instanceof Person) return found;
  const pawn = new Person(id);
  known.set(id, pawn);
  return pawn;
}

export function remember<T extends Entity>(entity: T): T {
  // Two for each one that is added, so that a level which runs for days stays small with no costly sweep.
  lookAtOldest();
  lookAtOldest();
  known.set(entity.id, entity);
  spawned.set(entity.id, undefined);
  return entity;
}

function lookAtOldest(): void {
  const oldest = spawned.entries().next().value;
  if (!oldest) return;
  const [id, missedAt] = oldest;
  spawned.delete(id);
  if (missedAt === undefined) spawned.set(id, kindOf(id) === undefined ? ticks() : undefined);
  // Events can still name an entity just after it has gone.
  else if (ticks() - missedAt < TICKS_PER_SECOND) spawned.set(id, missedAt);
  else known.delete(id);
}
