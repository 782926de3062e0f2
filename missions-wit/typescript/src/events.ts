import { type Entity, type Person, Prop } from './entity.js';
import * as host from './host/events.js';
import type * as wit from './host/types.js';
import { entityOf, personOf } from './known.js';
import { Seat } from './seat.js';

export interface Hit {
  target: Entity;
  /** The shooter, or the driver of the car. */
  by: Person | undefined;
  /** The seat of `by`, if that is a pawn. */
  seat: Seat | undefined;
  damage: number;
}

export interface Crossing {
  entity: Entity;
  zone: string;
  entered: boolean;
}

export interface Contact<T extends Entity = Entity> {
  seat: Seat;
  target: T;
}

/** A player's `action` message. Its name and value are whatever the client sent: check both before use. */
export interface Action {
  seat: Seat;
  name: string;
  value: unknown;
}

/** The part of `Run` that tells what happened in this tick. It can be read only in `tick` and `roundOver`. */
export class Events {
  hits(): Hit[] {
    return host.hits().map(readHit);
  }

  /** The hits that killed a person, or wrecked a car or prop. */
  deaths(): Hit[] {
    return host.deaths().map(readHit);
  }

  deathOf(entity: Entity): Hit | undefined {
    return this.deaths().find((death) => death.target === entity);
  }

  crossings(): Crossing[] {
    return host.crossings().map(({ entity, zone, entered }) => ({ entity: entityOf(entity), zone, entered }));
  }

  /** Who used what. */
  uses(): Contact[] {
    return host.uses().map(readContact);
  }

  /** The first seat that used it. */
  used(entity: Entity): Seat | undefined {
    return this.uses().find((use) => use.target === entity)?.seat;
  }

  /** Who came to touch which pickup. */
  pickups(): Contact<Prop>[] {
    return host
      .pickups()
      .map(readContact)
      .filter((touch): touch is Contact<Prop> => touch.target instanceof Prop);
  }

  /** The first seat that came to touch it. */
  pickedUp(prop: Prop): Seat | undefined {
    return this.pickups().find((touch) => touch.target === prop)?.seat;
  }

  /** Those of `finishedOrders` who gave up, because they found no way or got no further. */
  failedOrders(): Person[] {
    return host.failedOrders().map(personOf);
  }

  /** The people whose order is over, whether or not it was carried out. */
  finishedOrders(): Person[] {
    return host.finishedOrders().map(personOf);
  }

  actions(): Action[] {
    return host.actions().map(({ seat, name, json }) => ({
      seat: Seat.at(seat),
      name,
      // Parsed on demand, so that an action which the mission ignores costs it little fuel.
      get value(): unknown {
        return JSON.parse(json) as unknown;
      },
    }));
  }
}

function readHit({ target, by, seat, damage }: wit.Hit): Hit {
  return {
    target: entityOf(target),
    by: by === null ? undefined : personOf(by),
    seat: seat === null ? undefined : Seat.at(seat),
    damage,
  };
}

function readContact({ seat, target }: wit.Contact): Contact {
  return { seat: Seat.at(seat), target: entityOf(target) };
}
