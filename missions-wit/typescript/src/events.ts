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

/**
 * Damage that was dealt.
 *
 * @group events
 */
export interface Hit {
  target: Entity;
  /** The shooter, or the driver of the car. */
  by: Person | undefined;
  /** The seat of `by`, if that is a pawn. */
  seat: Seat | undefined;
  damage: number;
}

/**
 * A hit, in more detail.
 *
 * @group harm
 */
export interface Wound extends Hit {
  killed: boolean;
  /** The manifest's weapon that dealt it, if one did. */
  weapon: string | undefined;
  /** The target's middle at that moment. */
  position: Vec3;
}

/**
 * A shot or a swing, whether or not it hit. A projectile's is told when it lands.
 *
 * @group harm
 */
export interface Shot {
  weapon: string;
  by: Person | undefined;
  start: Vec3;
  end: Vec3;
  hit: Entity | undefined;
  part: string | undefined;
}

/**
 * The start of a touch. With neither `other` nor `part`, it touched the map.
 *
 * @example
 * ```ts
 * // In `roundStart`:
 * const ball = run.spawnProp('ball', run.marker('kick-off'));
 * ball.setProperty('bounce', 0.8);
 * ball.setProperty('contacts', true);
 *
 * // In `tick`: a player who touches it kicks it.
 * for (const { entity, other, normal, position } of run.touches()) {
 *   const kicker = other?.seat?.pawn;
 *   if (entity === ball && kicker) ball.applyImpulse(normal.times(40), { at: position, by: kicker });
 * }
 * ```
 * @group bodies
 */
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

/**
 * One of the manifest's abilities went down or up. Each press has a release, unless the round ends first.
 *
 * @example
 * ```ts
 * // In `roundStart`: the safe takes 3 s of holding the use key, from within 1.5 m.
 * const safe = run.spawnProp('crate', run.marker('safe'));
 * safe.setUsable('Crack');
 * safe.setUseRules({ reach: 1.5, holdSeconds: 3 });
 *
 * // In `tick`, with `[abilities.grapple]` in the manifest: a press pulls the pawn to the surface that it aims at.
 * for (const { seat, name, pressed, eye, point, normal } of run.abilityUses()) {
 *   if (name === 'grapple' && pressed && normal) seat.pawn?.setVelocity(point.minus(eye).times(1.5));
 * }
 * ```
 * @group verbs
 */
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

/**
 * A living person of another side came into the watcher's view, or left it.
 *
 * @example
 * ```ts
 * // In `roundStart`:
 * const guard = run.spawnPerson('enemy', run.marker('post'));
 * guard.setSide('hostile');
 * guard.setProperty('sight', 25);
 * guard.setProperty('hearing', 1);
 *
 * // In `tick`: it attacks whom it sees, and otherwise looks into what it hears.
 * const sighting = run.sightings().find(({ watcher, seen }) => watcher === guard && seen);
 * const noise = run.noises().find(({ listener }) => listener === guard);
 * if (sighting) guard.attack(sighting.target);
 * else if (noise) guard.goTo(noise.position);
 * ```
 * @group senses
 */
export interface Sighting {
  watcher: Entity;
  target: Person;
  seen: boolean;
}

/**
 * What an entity with `hearing` heard. It hears nothing of its own side.
 *
 * @group senses
 * @inlineType NoiseKind
 */
export interface Noise {
  listener: Entity;
  /** An `impact` is where a shot lands, and `made` is the mission's own. */
  kind: wit.NoiseKind;
  position: Vec3;
  by: Person | undefined;
}

/**
 * The seat was shown the item `id` of the widget `key`, and it was enabled.
 *
 * @group widgets
 */
export interface Choice {
  seat: Seat;
  key: string;
  id: string;
}

/**
 * An entity entered a zone, or left it.
 *
 * @group events
 */
export interface Crossing {
  entity: Entity;
  zone: string;
  entered: boolean;
}

/**
 * A seat used an entity, or came to touch a pickup.
 *
 * @group events
 */
export interface Contact<T extends Entity = Entity> {
  seat: Seat;
  target: T;
}

/**
 * A player's `action` message. Its name and value are whatever the client sent: check both before use.
 *
 * @group events
 */
export interface Action {
  seat: Seat;
  name: string;
  value: unknown;
}

/**
 * The part of `Run` that tells what happened in this tick. It can be read only in `tick`, `roundOver` and woken tasks.
 *
 * @example
 * ```ts
 * // In `roundStart`:
 * const witness = run.spawnPerson('civilian', run.marker('office'));
 * const coin = run.spawnProp('pickup', run.marker('coin'));
 * coin.setPickup();
 *
 * // In `tick`:
 * const death = run.deathOf(witness);
 * if (death) {
 *   run.blame(death.seat);
 *   run.fail('The witness is dead');
 * }
 * const finder = run.pickedUp(coin);
 * if (finder) {
 *   finder.scores.add('coins');
 *   coin.remove();
 * }
 * ```
 * @group events
 * @hideconstructor
 */
export class Events {
  /** All the damage that was dealt. */
  hits(): Hit[] {
    return host.hits().map(readHit);
  }

  /** The hits that killed a person, or wrecked a car or prop. */
  deaths(): Hit[] {
    return host.deaths().map(readHit);
  }

  /** The hit that killed or wrecked it, if that was in this tick. */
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

  /** The shots and swings. */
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

  /** What entered or left a zone. */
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

  /** The `action` messages of players. Treat them as untrusted. */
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
