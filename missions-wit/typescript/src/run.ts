import { type Area, areaToWit } from './area.js';
import type { Audience } from './audience.js';
import { decodeCheckpoint, encodeCheckpoint } from './checkpoint.js';
import { Car, type Entity, Person, Prop } from './entity.js';
import * as areas from './host/areas.js';
import * as entities from './host/entities.js';
import * as harm from './host/harm.js';
import * as level from './host/level.js';
import { pathLength } from './host/orders.js';
import * as host from './host/run.js';
import { makeNoise } from './host/senses.js';
import { Hud } from './hud.js';
import { Show } from './show.js';
import { entityOf, remember } from './known.js';
import { AddedZone, Part, type RayHit, Zone } from './map.js';
import { type Place, Pose, poseOf, positionOf, Vec3 } from './math.js';
import type { Mission } from './mission.js';
import { Scores } from './scores.js';
import { allSeats, type Seat, Team } from './seat.js';
import { type Side, sideToWit } from './side.js';
import { Tasks } from './tasks.js';
import { TICKS_PER_SECOND } from './timer.js';
import { Verdict, verdictFromWit, verdictToWit } from './verdict.js';

/** @internal What a mission leaves for the runtime, and the other way round. */
export interface Shared {
  added: Mission[];
  blamed: Seat[];
  restored?: Uint8Array;
}

/**
 * Damage falls to nothing at the radius, and so does the push, which is in metres a second.
 *
 * @example
 * ```ts
 * // Once the pawns have spawned:
 * for (const pawn of run.players()) {
 *   pawn.giveWeapon('pistol');
 *   pawn.selectWeapon('pistol');
 * }
 *
 * // In `tick`: a pistol's shot blows up where it lands.
 * for (const { weapon, end, by } of run.shots()) {
 *   if (weapon === 'pistol') run.explode(end, { radius: 3, damage: 40, push: 8, by });
 * }
 * ```
 * @group harm
 */
export interface Blast {
  radius: number;
  damage?: number;
  push?: number;
  /** The person who is to blame. */
  by?: Person;
}

/**
 * Where a shot of `run.shoot` comes from. It passes both, and the car that `by` sits in.
 *
 * @group harm
 */
export interface Shooter {
  /** The turret or trap that it comes out of. */
  source?: Entity;
  /** The person who is to blame. */
  by?: Person;
}

/**
 * The run that a mission plays: its time, roster, map, events and scores.
 *
 * @example
 * ```ts
 * // When the mission is created:
 * const { seconds } = run.params<{ seconds: number }>();
 * run.setRoundLimit(seconds);
 *
 * // In `tick`: whoever is alive when time is up has made it.
 * if (run.roundSecondsLeft === 0) {
 *   run.scores.set('survivors', run.players().length);
 *   run.complete();
 * }
 * ```
 * @group run
 * @hideconstructor
 */
export class Run extends Tasks {
  /** The result's `scores`. */
  readonly scores = new Scores(host.setScore);
  readonly #shared: Shared;

  constructor(shared: Shared) {
    super();
    this.#shared = shared;
  }

  /** Adds listeners or end conditions, such as the SDK's pieces. */
  add(...pieces: Mission[]): void {
    this.#shared.added.push(...pieces);
  }

  /** The run's params, with the defaults filled in. The host has checked them against the manifest, not against `T`. */
  // eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- It reads better than a cast.
  params<T extends object = Record<string, unknown>>(): T {
    return JSON.parse(host.params()) as T;
  }

  /** The time that rounds have been live for. It stands still while nobody is connected. */
  get seconds(): number {
    return host.ticks() / TICKS_PER_SECOND;
  }

  /** One of the choices, by the run's seed, which also decides `Math.random`. */
  pick<T>(choices: readonly T[]): T | undefined {
    return choices[Math.floor(Math.random() * choices.length)];
  }

  /** The round's number, from 1, retries included. */
  get round(): number {
    return host.round();
  }

  /** The attempt's number, from 1. */
  get attempt(): number {
    return host.attempt();
  }

  /** Replaces the manifest's time limit and haste. A limit of 0 is none. */
  setRoundLimit(seconds: number, hasteSeconds = 0): void {
    host.setRoundLimit(seconds, hasteSeconds);
  }

  /** Nothing if the round has no limit. At 0 the host ends it, unless a condition does. */
  get roundSecondsLeft(): number | undefined {
    return host.roundSecondsLeft();
  }

  /** Whether the round is in its last part. */
  get haste(): boolean {
    return host.haste();
  }

  /** Ends the live round at once. Its first verdict stands. */
  endRound(verdict: Verdict): void {
    host.endRound(verdictToWit(verdict));
  }

  /** Ends the round, and the run, as complete. */
  complete(): void {
    this.endRound(Verdict.complete);
  }

  /** Fails the attempt. A retry follows if one is left. */
  fail(reason: string): void {
    this.endRound(Verdict.failed(reason));
  }

  /** Counts this attempt as the seat's sabotage, if it fails and the seat hit one of the mission's people. */
  blame(seat: Seat | undefined): void {
    if (seat && !this.#shared.blamed.includes(seat)) this.#shared.blamed.push(seat);
  }

  /** How the round ended, until the next one starts; in `gameEnd`, how the game did. */
  get verdict(): Verdict | undefined {
    const verdict = host.lastVerdict();
    return verdict && verdictFromWit(verdict);
  }

  /** Keeps `state`, as JSON, for a retry. It closes the open seats of an `untilCheckpoint` mission. */
  saveCheckpoint(state: unknown): void {
    host.saveCheckpoint(encodeCheckpoint(state));
  }

  /** What this attempt resumes from: nothing on the first, or if nothing was saved. */
  // eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- It reads better than a cast.
  checkpoint<T>(): T | undefined {
    const { restored } = this.#shared;
    return restored && (decodeCheckpoint(restored) as T);
  }

  /** The seats that aren't gone. */
  seats(): Seat[] {
    return allSeats().filter((seat) => seat.presence !== 'gone');
  }

  /** The pawns that are alive. */
  players(): Person[] {
    return allSeats()
      .map((seat) => seat.pawn)
      .filter((pawn): pawn is Person => pawn?.isAlive === true);
  }

  /** The teams that can still win. */
  teams(): Team[] {
    return host.teams().map((index) => Team.at(index));
  }

  /** The one team in play with the highest score of this name; nothing on a tie. */
  leader(score: string): Team | undefined {
    let leader: Team | undefined;
    let best = -Infinity;
    for (const team of this.teams()) {
      const value = team.scores.get(score);
      if (value >= best) leader = value > best ? team : undefined;
      best = Math.max(best, value);
    }
    return leader;
  }

  /** An audience's objectives, markers, notices and widgets. */
  hud(audience: Audience = 'everyone'): Hud {
    return new Hud(audience);
  }

  /** An audience's sounds, effects, sky and camera. */
  show(audience: Audience = 'everyone'): Show {
    return new Show(audience);
  }

  /** Puts a person of one of the manifest's kinds on the ground. It starts neutral. */
  spawnPerson(kind: string, at: Place): Person {
    return remember(new Person(entities.spawnPerson(kind, poseOf(at))));
  }

  /** Puts a car of one of the manifest's kinds on the ground. */
  spawnCar(kind: string, at: Place): Car {
    return remember(new Car(entities.spawnCar(kind, poseOf(at))));
  }

  /** Puts a prop of one of the manifest's kinds with the middle of its underside there. */
  spawnProp(kind: string, at: Place): Prop {
    return remember(new Prop(entities.spawnProp(kind, poseOf(at))));
  }

  /** Fires one of the manifest's weapons once, from anywhere. Gives the projectile, if the weapon has one. */
  shoot(weapon: string, start: Place, direction: Vec3, { source, by }: Shooter = {}): Prop | undefined {
    const id = harm.shoot(weapon, positionOf(start), direction, source?.id, by?.id);
    return id === undefined ? undefined : remember(new Prop(id));
  }

  /** Hurts and throws all that is in the radius and not behind something solid. */
  explode(at: Place, { radius, damage = 0, push = 0, by }: Blast): void {
    harm.explode(positionOf(at), { radius, damage, push }, by?.id);
  }

  /** Says whether one side can hurt another, or itself, for the rest of the run. A car is on its driver's side. */
  allowHarm(attacker: Side, target: Side, allowed = true): void {
    harm.allowHarm(sideToWit(attacker), sideToWit(target), allowed);
  }

  /** It carries `radius` metres in the open, and half as far through walls. */
  makeNoise(at: Place, radius: number, by?: Person): void {
    makeNoise(positionOf(at), radius, by?.id);
  }

  /** The manifest's name for the map in play. */
  get map(): string {
    return level.mapName();
  }

  /** Plays the next round on another of the manifest's maps. */
  switchMap(name: string): void {
    level.switchMap(name);
  }

  /** Why this round is on the old map although a switch was asked for. */
  get switchFailure(): string | undefined {
    return level.switchFailure();
  }

  /** The first marker of this name. */
  marker(name: string): Pose {
    return this.markers(name)[0];
  }

  /** All the markers of this name: at least one. */
  markers(name: string): [Pose, ...Pose[]] {
    return level.markers(name).map((pose) => Pose.from(pose)) as [Pose, ...Pose[]];
  }

  /** The points of a route, in order. */
  route(name: string): Vec3[] {
    return level.route(name).map((point) => Vec3.from(point));
  }

  /** One of the map's zones. */
  zone(name: string): Zone {
    return new Zone(name);
  }

  /**
   * Adds an area to the zone of this name, which is not one of the map's. With a `holder`, the area is counted from
   * that entity's pose, and moves and goes with it; the holder is never in it.
   */
  addZone(name: string, area: Area, holder?: Entity): AddedZone {
    areas.addZone(name, areaToWit(area), holder?.id);
    return new AddedZone(name);
  }

  /** The living people, and the cars and props, of which any part is in the area now: the nearest first. */
  findIn(area: Area): Entity[] {
    return areas.findIn(areaToWit(area)).map(entityOf);
  }

  /** How far a person or car of this kind has to go; nothing if there is no way. */
  pathLength(kind: string, start: Place, end: Place): number | undefined {
    return pathLength(kind, positionOf(start), positionOf(end));
  }

  /** One of the map's parts. A wrong name is refused only when the part is used. */
  part(name: string): Part {
    return new Part(name);
  }

  /** The first thing between two points, other than `ignore` and the car that it sits in. */
  castRay(start: Place, end: Place, ignore?: Entity): RayHit | undefined {
    const hit = level.castRay(positionOf(start), positionOf(end), ignore?.id);
    if (!hit) return undefined;
    const entity = hit.entity === null ? undefined : entityOf(hit.entity);
    return { position: Vec3.from(hit.position), normal: Vec3.from(hit.normal), entity };
  }
}
