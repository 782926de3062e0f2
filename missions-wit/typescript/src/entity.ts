import * as host from './host/entities.js';
import * as orders from './host/orders.js';
import { seatOf } from './host/seats.js';
import { entityOf, personOf } from './known.js';
import { type Place, Pose, poseOf, positionOf, Vec3 } from './math.js';
import { Seat, type Team } from './seat.js';

/** Who attacks whom: the hostile attack every team, and teams attack the hostile and each other. */
export type Side = 'neutral' | 'hostile' | Team;

/** A person, car or prop. Once it is gone its getters answer `undefined` and its commands are refused. */
export class Entity {
  /** Entities come from the run: one made here would not be `===` to them. */
  constructor(readonly id: number) {}

  get kind(): string | undefined {
    return host.kindOf(this.id);
  }

  /** The middle of its underside, and its heading. */
  get pose(): Pose | undefined {
    const pose = host.poseOf(this.id);
    return pose && Pose.from(pose);
  }

  get position(): Vec3 | undefined {
    const pose = host.poseOf(this.id);
    return pose && Vec3.from(pose.position);
  }

  get velocity(): Vec3 | undefined {
    const velocity = host.velocityOf(this.id);
    return velocity && Vec3.from(velocity);
  }

  /** Nothing for a prop that can't be hurt. */
  get health(): number | undefined {
    return host.healthOf(this.id);
  }

  get isAlive(): boolean {
    return (this.health ?? 0) > 0;
  }

  /** The seat whose pawn this is. */
  get seat(): Seat | undefined {
    const index = seatOf(this.id);
    return index === undefined ? undefined : Seat.at(index);
  }

  /** Infinite if either is gone, so that "nearer than" is simply false. */
  distanceTo(target: Place | Entity): number {
    const place = target instanceof Entity ? target.position : target;
    return (place && this.position?.distanceTo(place)) ?? Infinity;
  }

  remove(): void {
    host.remove(this.id);
  }

  /** Moves it, upright and at rest. A person leaves its car, and a prop its carrier. */
  place(at: Place): void {
    host.place(this.id, poseOf(at));
  }

  /** Adds to its velocity. */
  push(velocity: Vec3): void {
    host.push(this.id, velocity);
  }

  damage(amount: number): void {
    host.damage(this.id, amount);
  }

  heal(amount: number): void {
    host.heal(this.id, amount);
  }

  setFullHealth(health: number): void {
    host.setFullHealth(this.id, health);
  }

  setSide(side: Side): void {
    host.setSide(this.id, side === 'neutral' || side === 'hostile' ? { tag: side } : { tag: 'team', val: side.index });
  }

  /** Sets the name shown above it, or removes it. */
  setLabel(label: string | undefined): void {
    host.setLabel(this.id, label);
  }

  /** With a prompt players can use it, which `run.used` reports. */
  setUsable(prompt: string | undefined): void {
    host.setUsable(this.id, prompt);
  }
}

/** A pawn, or one of the mission's people. Only the latter take orders, each of which replaces the last. */
export class Person extends Entity {
  get car(): Car | undefined {
    return parentOf(this) as Car | undefined;
  }

  setWeapon(weapon: string | undefined): void {
    host.setWeapon(this.id, weapon);
  }

  /** Seats it at the car's wheel at once. */
  takeWheel(car: Car): void {
    host.board(this.id, car.id, true);
  }

  /** Seats it in the car as a passenger at once. */
  rideIn(car: Car): void {
    host.board(this.id, car.id, false);
  }

  getOut(): void {
    host.alight(this.id);
  }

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

  attack(target: Entity): void {
    orders.attack(this.id, target.id);
  }

  /** Goes after whichever enemy is nearest, for good. */
  hunt(): void {
    orders.hunt(this.id);
  }

  flee(threat: Entity, distance: number): void {
    orders.flee(this.id, threat.id, distance);
  }

  /** Walks to the car and gets in. */
  getIn(car: Car, as: 'driver' | 'passenger'): void {
    orders.getIn(this.id, car.id, as === 'driver');
  }

  driveTo(place: Place, speed: number): void {
    orders.driveTo(this.id, positionOf(place), speed);
  }

  stop(): void {
    orders.stop(this.id);
  }
}

export class Car extends Entity {
  get driver(): Person | undefined {
    const id = host.driverOf(this.id);
    return id === undefined ? undefined : personOf(id);
  }

  /** Stops players from getting in or out by themselves. */
  lock(locked = true): void {
    host.lockCar(this.id, locked);
  }
}

export class Prop extends Entity {
  get carrier(): Entity | undefined {
    return parentOf(this);
  }

  /** A person or car carries it, until that dies or goes. */
  attachTo(carrier: Person | Car): void {
    host.attach(this.id, carrier.id);
  }

  detach(): void {
    host.detach(this.id);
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
