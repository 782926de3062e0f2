import { type Entity, type Person, Prop } from './entity.js';
import * as bodies from './host/bodies.js';
import * as host from './host/events.js';
import * as harm from './host/harm.js';
import * as senses from './host/senses.js';
import type * as wit from './host/types.js';
import * as verbs from './host/verbs.js';
import * as widgets from './host/widgets.js';
import { entityOf, personOf } from './known.js';
import { Vec3 } from './math.js';
import { Seat } from './seat.js';

export interface Hit {
  target: Entity;
  /** The shooter, or the driver of the car. */
  by: Person | undefined;
  /** The seat of `by`, if that is a pawn. */
  seat: Seat | undefined;
  damage: number;
}

export interface Wound extends Hit {
  killed: boolean;
  /** The manifest's weapon that dealt it, if one did. */
  weapon: string | undefined;
  /** The target's middle at that moment. */
  position: Vec3;
}

/** A shot or a swing, whether or not it hit. A projectile's is told when it lands. */
export interface Shot {
  weapon: string;
  by: Person | undefined;
  start: Vec3;
  end: Vec3;
  hit: Entity | undefined;
  part: string | undefined;
}

/** The start of a touch. With neither `other` nor `part`, it touched the map. */
export interface Touch {
  entity: Entity;
  other: Entity | undefined;
  part: string | undefined;
  position: Vec3;
  /** From the other towards `entity`. */
  normal: Vec3;
  /** In newton seconds. */
  impulse: number;
}

/** One of the manifest's abilities went down or up. Each press has a release, unless the round ends first. */
export interface AbilityUse {
  seat: Seat;
  name: string;
  pressed: boolean;
  /** On a release, how long it was down. */
  heldSeconds: number;
  /** The player aimed from `eye` at `point`, within the ability's `reach`. */
  eye: Vec3;
  point: Vec3;
  /** Of the surface there; nothing if there is none within reach. */
  normal: Vec3 | undefined;
  target: Entity | undefined;
  part: string | undefined;
}

/** A living person of another side came into the watcher's view, or left it. */
export interface Sighting {
  watcher: Entity;
  target: Person;
  seen: boolean;
}

export interface Noise {
  listener: Entity;
  /** An `impact` is where a shot lands, and `made` is the mission's own. */
  kind: wit.NoiseKind;
  position: Vec3;
  by: Person | undefined;
}

/** The seat was shown the item `id` of the widget `key`, and it was enabled. */
export interface Choice {
  seat: Seat;
  key: string;
  id: string;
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

/** The part of `Run` that tells what happened in this tick. It can be read only in `tick`, `roundOver` and woken tasks. */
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

  /** The same as `hits`, with more detail. */
  wounds(): Wound[] {
    return harm.wounds().map((wound) => ({
      ...readHit(wound),
      killed: wound.killed,
      weapon: wound.weapon ?? undefined,
      position: Vec3.from(wound.position),
    }));
  }

  shots(): Shot[] {
    return harm.shots().map(({ weapon, by, start, end, hit, part }) => ({
      weapon,
      by: anyPerson(by),
      start: Vec3.from(start),
      end: Vec3.from(end),
      hit: anyEntity(hit),
      part: part ?? undefined,
    }));
  }

  /** What entities with the property `contacts` began to touch. */
  touches(): Touch[] {
    return bodies.touches().map(({ entity, other, part, position, normal, impulse }) => ({
      entity: entityOf(entity),
      other: anyEntity(other),
      part: part ?? undefined,
      position: Vec3.from(position),
      normal: Vec3.from(normal),
      impulse,
    }));
  }

  /** The presses and releases, in order. */
  abilityUses(): AbilityUse[] {
    return verbs.abilityUses().map(({ seat, name, pressed, heldSeconds, eye, point, normal, target, part }) => ({
      seat: Seat.at(seat),
      name,
      pressed,
      heldSeconds,
      eye: Vec3.from(eye),
      point: Vec3.from(point),
      normal: normal ? Vec3.from(normal) : undefined,
      target: anyEntity(target),
      part: part ?? undefined,
    }));
  }

  /** What entities with the property `sight` noticed. */
  sightings(): Sighting[] {
    return senses
      .sightings()
      .map(({ watcher, target, seen }) => ({ watcher: entityOf(watcher), target: personOf(target), seen }));
  }

  /** What entities with the property `hearing` heard of other sides. */
  noises(): Noise[] {
    return senses.noises().map(({ listener, kind, position, by }) => ({
      listener: entityOf(listener),
      kind,
      position: Vec3.from(position),
      by: anyPerson(by),
    }));
  }

  /** What players chose from slots, dialogues and menus. */
  choices(): Choice[] {
    return widgets.choices().map(({ seat, key, id }) => ({ seat: Seat.at(seat), key, id }));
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

function anyEntity(id: number | null): Entity | undefined {
  return id === null ? undefined : entityOf(id);
}

function anyPerson(id: number | null): Person | undefined {
  return id === null ? undefined : personOf(id);
}

function readHit({ target, by, seat, damage }: wit.Hit): Hit {
  return {
    target: entityOf(target),
    by: anyPerson(by),
    seat: seat === null ? undefined : Seat.at(seat),
    damage,
  };
}

function readContact({ seat, target }: wit.Contact): Contact {
  return { seat: Seat.at(seat), target: entityOf(target) };
}
