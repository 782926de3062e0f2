// One object for each entity, so that `===`, `instanceof` and `Map` work on what events give back.

import { Entity, Person } from './entity.js';
import { kindOf } from './host/entities.js';
import { ticks } from './host/run.js';
import { seatOf } from './host/seats.js';
import { TICKS_PER_SECOND } from './timer.js';

const known = new Map<number, Entity>();

/** So many take little memory, and looking for the gone ones would cost more fuel than spawning does. */
const KEPT_UNCHECKED = 256;

/** What the mission spawned, which `cursor` goes round, and the tick at which each that is gone was first missed. */
const spawned: number[] = [];
let cursor = 0;
const missed = new Map<number, number>();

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
  if (spawned.length >= KEPT_UNCHECKED) {
    lookAtNext();
    lookAtNext();
  }
  known.set(entity.id, entity);
  spawned.push(entity.id);
  return entity;
}

function lookAtNext(): void {
  cursor = (cursor + 1) % spawned.length;
  const id = spawned[cursor] as number;
  const missedAt = missed.get(id);
  if (missedAt === undefined) {
    if (kindOf(id) === undefined) missed.set(id, ticks());
    return;
  }
  // Events can still name an entity just after it has gone.
  if (ticks() - missedAt < TICKS_PER_SECOND) return;
  known.delete(id);
  missed.delete(id);
  spawned[cursor--] = spawned.at(-1) as number;
  spawned.pop();
}
