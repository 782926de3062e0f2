import { type Audience, audienceToWit } from './audience.js';
import * as bodies from './host/bodies.js';
import * as host from './host/entities.js';
import * as harm from './host/harm.js';
import * as movers from './host/movers.js';
import * as orders from './host/orders.js';
import { seatOf } from './host/seats.js';
import { seenBy } from './host/senses.js';
import * as verbs from './host/verbs.js';
import { entityOf, personOf } from './known.js';
import { type Place, Pose, positionOf, Vec3 } from './math.js';
import { type Motion, motionToWit } from './motion.js';
import { type PropertiesOf, propertyFromWit, propertyToWit } from './properties.js';
import { Rotation } from './rotation.js';
import { Seat } from './seat.js';
import { type Side, sideToWit } from './side.js';

/**
 * One of a person's weapons.
 *
 * @group harm
 */
export interface CarriedWeapon {
  name: string;
  selected: boolean;
  /** Nothing for a weapon with no magazine. */
  loaded: number | undefined;
  /** Nothing if its ammunition is endless. */
  spare: number | undefined;
}

/**
 * Who can use an entity, and how.
 *
 * @group verbs
 */
export interface UseRules {
  /** Everyone, unless this says otherwise. */
  users?: readonly Audience[];
  /** In metres from the entity's box; 2 unless this says otherwise. */
  reach?: number;
  /** How long the key must be held. */
  holdSeconds?: number;
}

/** `place` is often called in a loop, where a new pose for each call would take a fifth of the fuel. */
const unturned = { position: Vec3.ZERO, yaw: 0 };

/**
 * A person, car or prop. Once it is gone its getters answer `undefined` and its commands are refused.
 *
 * @example
 * ```ts
 * // In `roundStart`: a wounded driver at the wheel, and a case on the car.
 * const car = run.spawnCar('car', run.marker('garage'));
 * const driver = run.spawnPerson('civilian', run.marker('office'));
 * driver.setLabel('Witness');
 * driver.setFullHealth(40);
 * driver.takeWheel(car);
 * run.spawnProp('crate', run.marker('office')).attachTo(car);
 * ```
 * @group entities
 * @hideconstructor
 */
export class Entity {
  /** Entities come from the run: one made here would not be `===` to them. */
  constructor(readonly id: number) {}

  /** The manifest's name for its kind. */
  get kind(): string | undefined {
    return host.kindOf(this.id);
  }

  /** The middle of its underside, and its heading. */
  get pose(): Pose | undefined {
    const pose = host.poseOf(this.id);
    return pose && Pose.from(pose);
  }

  /** The middle of its underside. */
  get position(): Vec3 | undefined {
    const pose = host.poseOf(this.id);
    return pose && Vec3.from(pose.position);
  }

  get velocity(): Vec3 | undefined {
    const velocity = host.velocityOf(this.id);
    return velocity && Vec3.from(velocity);
  }

  /** Its whole rotation, of which `pose` has only the yaw. */
  get rotation(): Rotation | undefined {
    const rotation = bodies.rotationOf(this.id);
    return rotation && Rotation.from(rotation);
  }

  /** Its axis of turning, as long as its radians a second. */
  get spin(): Vec3 | undefined {
    const spin = bodies.spinOf(this.id);
    return spin && Vec3.from(spin);
  }

  /** Nothing for a prop that can't be hurt. */
  get health(): number | undefined {
    return host.healthOf(this.id);
  }

  /** Whether it has health left. A prop that can't be hurt has none. */
  get isAlive(): boolean {
    return (this.health ?? 0) > 0;
  }

  /** The seat whose pawn this is. */
  get seat(): Seat | undefined {
    const index = seatOf(this.id);
    return index === undefined ? undefined : Seat.at(index);
  }

  /** The person whose blast, weapon, impulse or car threw it in the last four seconds. */
  get shover(): Person | undefined {
    const id = harm.shoverOf(this.id);
    return id === undefined ? undefined : personOf(id);
  }

  /** The people of other sides in its `sight` now, the nearest first: at most 16. */
  peopleInSight(): Person[] {
    return seenBy(this.id).map(personOf);
  }

  /** The seats that hold the use key on it now, also after their use has counted. It needs `setUseRules`. */
  holders(): Seat[] {
    return verbs.holdersOf(this.id).map((index) => Seat.at(index));
  }

  /** The value in force. Unlike a getter, this is refused once the entity is gone. */
  property<E extends Entity, K extends keyof PropertiesOf<E> & string>(this: E, name: K): PropertiesOf<E>[K] {
    return propertyFromWit(name, bodies.propertyOf(this.id, name)) as PropertiesOf<E>[K];
  }

  /** With no value, it is its kind's again. A pawn's last until it respawns. */
  setProperty<E extends Entity, K extends keyof PropertiesOf<E> & string>(
    this: E,
    name: K,
    value: PropertiesOf<E>[K] | undefined,
  ): void {
    bodies.setProperty(this.id, name, propertyToWit(name, value));
  }

  /** Infinite if either is gone, so that "nearer than" is simply false. */
  distanceTo(target: Place | Entity): number {
    const place = target instanceof Entity ? target.position : target;
    return (place && this.position?.distanceTo(place)) ?? Infinity;
  }

  /** Takes anything but a pawn out of the world. The mission's dead people go by themselves after 5 s. */
  remove(): void {
    host.remove(this.id);
  }

  /** Moves it, upright and at rest. A person leaves its car, and a prop its carrier. */
  place(at: Place): void {
    if ('position' in at) {
      host.place(this.id, at);
    } else {
      unturned.position = at;
      host.place(this.id, unturned);
    }
  }

  /** Adds to its velocity. */
  push(velocity: Vec3): void {
    host.push(this.id, velocity);
  }

  /** Sets the velocity of a person, a car or a loose prop. */
  setVelocity(velocity: Vec3): void {
    bodies.setVelocity(this.id, velocity);
  }

  /** Strikes it with so many newton seconds, `at` a point of the world or else its middle. A person weighs 80 kg. */
  applyImpulse(impulse: Vec3, { at, by }: { at?: Place; by?: Person } = {}): void {
    bodies.applyImpulse(this.id, impulse, at && positionOf(at), by?.id);
  }

  /** Deals damage that no seat is to blame for. Outside a live round it does nothing. */
  damage(amount: number): void {
    host.damage(this.id, amount);
  }

  /** Deals damage that a person is to blame for, as far as `run.allowHarm` lets it. */
  hurt(amount: number, by: Person | undefined): void {
    harm.hurt(this.id, amount, by?.id);
  }

  /** Gives health back, up to the full. It doesn't raise the dead. */
  heal(amount: number): void {
    host.heal(this.id, amount);
  }

  /** Sets the full health of something that is alive, and its health to that. */
  setFullHealth(health: number): void {
    host.setFullHealth(this.id, health);
  }

  /** Sets the side of anything but a pawn, which is on its seat's team. */
  setSide(side: Side): void {
    host.setSide(this.id, sideToWit(side));
  }

  /** Sets the name shown above it, or removes it. */
  setLabel(label: string | undefined): void {
    host.setLabel(this.id, label);
  }

  /** With a prompt players can use it, which `run.used` reports. */
  setUsable(prompt: string | undefined): void {
    host.setUsable(this.id, prompt);
  }

  /** Says who can use it while it has a prompt, from how far, and for how long the key must be held. */
  setUseRules({ users = ['everyone'], reach = 2, holdSeconds = 0 }: UseRules): void {
    verbs.setUse(this.id, users.map(audienceToWit), reach, holdSeconds);
  }
}

/**
 * What cars and props have in common: they can lean and tumble.
 *
 * @group entities
 * @hideconstructor
 */
class Body extends Entity {
  /** Turns it about its middle, at a stroke. */
  setRotation(rotation: Rotation): void {
    bodies.setRotation(this.id, rotation);
  }

  /** Sets the `spin` of a car or a loose prop. */
  setSpin(spin: Vec3): void {
    bodies.setSpin(this.id, spin);
  }
}

/**
 * A pawn, or one of the mission's people. Only the latter take orders, each of which replaces the last.
 *
 * @example
 * ```ts
 * // In `roundStart`:
 * const courier = run.spawnPerson('civilian', run.marker('depot'));
 * courier.setPace(2);
 * courier.goTo(run.marker('bank'));
 *
 * // In `tick`: once it is there, or has given up, it walks its beat.
 * if (run.finishedOrders().includes(courier)) courier.patrol(run.route('beat'), { pauseSeconds: 1.5 });
 * ```
 * @group orders
 * @hideconstructor
 */
export class Person extends Entity {
  /** The car that it sits in. */
  get car(): Car | undefined {
    return parentOf(this) as Car | undefined;
  }

  /** Gives it one of the manifest's weapons in place of all that it has, or disarms it. */
  setWeapon(weapon: string | undefined): void {
    host.setWeapon(this.id, weapon);
  }

  /** In the order of the keys that select them. */
  weapons(): CarriedWeapon[] {
    return harm.weaponsOf(this.id).map(({ name, selected, loaded, spare }) => ({
      name,
      selected,
      loaded: loaded ?? undefined,
      spare: spare ?? undefined,
    }));
  }

  /** Adds a weapon with full ammunition, or fills the one that it has. It carries at most 8. */
  giveWeapon(weapon: string): void {
    harm.giveWeapon(this.id, weapon);
  }

  takeWeapon(weapon: string): void {
    harm.takeWeapon(this.id, weapon);
  }

  /** Puts one of its weapons in its hands. */
  selectWeapon(weapon: string): void {
    harm.selectWeapon(this.id, weapon);
  }

  /** Sets what is in a weapon's magazine, and what is spare. With no `spare`, that is endless. */
  setAmmo(weapon: string, loaded: number, spare: number | undefined): void {
    harm.setAmmo(this.id, weapon, loaded, spare);
  }

  /** Lets a pawn use one of the manifest's abilities, or stops it, until it respawns. */
  allowAbility(name: string, allowed = true): void {
    verbs.allowAbility(this.id, name, allowed);
  }

  /** Shows it as another kind of person or prop, or as itself again. Other teams don't see its name. */
  setDisguise(kind: string | undefined): void {
    bodies.setDisguise(this.id, kind);
  }

  /** Seats it at the car's wheel at once. */
  takeWheel(car: Car): void {
    host.board(this.id, car.id, true);
  }

  /** Seats it in the car as a passenger at once. */
  rideIn(car: Car): void {
    host.board(this.id, car.id, false);
  }

  /** Puts it down beside its car. */
  getOut(): void {
    host.alight(this.id);
  }

  /** Walks to a place. `run.finishedOrders` tells when the order is over. */
  goTo(place: Place): void {
    orders.goTo(this.id, positionOf(place));
  }

  /** Stays near the target, and gets into and out of cars with it. */
  follow(target: Entity): void {
    orders.follow(this.id, target.id);
  }

  /** Stays at a place, and fights the enemies that come within `radius` of it. */
  guard(place: Place, radius: number): void {
    orders.guard(this.id, positionOf(place), radius);
  }

  /** Goes after the target until that is dead. At a wheel it rams. */
  attack(target: Entity): void {
    orders.attack(this.id, target.id);
  }

  /** Goes after whichever enemy is nearest, for good. */
  hunt(): void {
    orders.hunt(this.id);
  }

  /** Runs until it is `distance` from the threat. */
  flee(threat: Entity, distance: number): void {
    orders.flee(this.id, threat.id, distance);
  }

  /** Walks to the car and gets in. */
  getIn(car: Car, as: 'driver' | 'passenger'): void {
    orders.getIn(this.id, car.id, as === 'driver');
  }

  /** Drives the car whose wheel it is at to a place, no faster than `speed`. */
  driveTo(place: Place, speed: number): void {
    orders.driveTo(this.id, positionOf(place), speed);
  }

  /** Goes round up to 64 places for good, from the nearest, and waits at each. Unless `looped`, it goes once, in order. */
  patrol(places: readonly Place[], { pauseSeconds = 0, looped = true } = {}): void {
    orders.patrol(this.id, places.map(positionOf), pauseSeconds, looped);
  }

  /** Stands, and turns to look at a place. */
  face(place: Place): void {
    orders.face(this.id, positionOf(place));
  }

  /** The fastest that it walks or drives on this and later orders; with none, as fast as it can. */
  setPace(speed: number | undefined): void {
    orders.setPace(this.id, speed);
  }

  /** Stands still. */
  stop(): void {
    orders.stop(this.id);
  }
}

/**
 * A car, with places for a driver and passengers.
 *
 * @group entities
 * @hideconstructor
 */
export class Car extends Body {
  get driver(): Person | undefined {
    const id = host.driverOf(this.id);
    return id === undefined ? undefined : personOf(id);
  }

  /** Stops players from getting in or out by themselves. */
  lock(locked = true): void {
    host.lockCar(this.id, locked);
  }
}

/**
 * A thing, such as a crate, a ball or a pickup.
 *
 * @group entities
 * @hideconstructor
 */
export class Prop extends Body {
  get carrier(): Entity | undefined {
    return parentOf(this);
  }

  /** A person or car carries it, until that dies or goes. */
  attachTo(carrier: Person | Car): void {
    host.attach(this.id, carrier.id);
  }

  /** Fixes its middle at an offset from the carrier's, in the carrier's own frame: x right, y up, -z ahead. */
  attachAt(carrier: Entity, offset: Vec3, rotation = Rotation.NONE): void {
    bodies.attachAt(this.id, carrier.id, offset, rotation);
  }

  /** Its carrier drops it. */
  detach(): void {
    host.detach(this.id);
  }

  /** Starts a motion in place of the last; with none, it stops where it is. It must have no mass, or not be solid. */
  setMotion(motion: Motion | undefined): void {
    movers.setMotion({ tag: 'prop', val: this.id }, motion && motionToWit(motion));
  }

  /** Whether it has a motion that isn't over. */
  get isMoving(): boolean {
    return movers.isMoving({ tag: 'prop', val: this.id });
  }

  /** Makes `run.pickedUp` report who comes to touch it. */
  setPickup(pickup = true): void {
    host.setPickup(this.id, pickup);
  }
}

function parentOf(entity: Entity): Entity | undefined {
  const id = host.parentOf(entity.id);
  return id === undefined ? undefined : entityOf(id);
}
