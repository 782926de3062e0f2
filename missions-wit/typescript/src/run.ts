import { decodeCheckpoint, encodeCheckpoint } from './checkpoint.js';
import { Car, type Entity, Person, Prop } from './entity.js';
import { Events } from './events.js';
import * as entities from './host/entities.js';
import * as level from './host/level.js';
import * as host from './host/run.js';
import { type Audience, Hud } from './hud.js';
import { entityOf, remember } from './known.js';
import { Part, type RayHit, Zone } from './map.js';
import { type Place, Pose, poseOf, positionOf, Vec3 } from './math.js';
import type { Mission } from './mission.js';
import { Scores } from './scores.js';
import { allSeats, type Seat, Team } from './seat.js';
import { TICKS_PER_SECOND } from './timer.js';
import { Verdict, verdictFromWit, verdictToWit } from './verdict.js';

/** What a mission leaves for the runtime, and the other way round. */
export interface Shared {
  added: Mission[];
  blamed: Seat[];
  restored?: Uint8Array;
}

/** The run that a mission plays: its time, roster, map, events and scores. */
export class Run extends Events {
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

  /** From 1, retries included. */
  get round(): number {
    return host.round();
  }

  get attempt(): number {
    return host.attempt();
  }

  /** Replaces the manifest's time limit and haste. A limit of 0 is none. */
  setRoundLimit(seconds: number, hasteSeconds = 0): void {
    host.setRoundLimit(seconds, hasteSeconds);
  }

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

  hud(audience: Audience = 'everyone'): Hud {
    return new Hud(audience);
  }

  /** It starts neutral. */
  spawnPerson(kind: string, at: Place): Person {
    return remember(new Person(entities.spawnPerson(kind, poseOf(at))));
  }

  spawnCar(kind: string, at: Place): Car {
    return remember(new Car(entities.spawnCar(kind, poseOf(at))));
  }

  spawnProp(kind: string, at: Place): Prop {
    return remember(new Prop(entities.spawnProp(kind, poseOf(at))));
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

  route(name: string): Vec3[] {
    return level.route(name).map((point) => Vec3.from(point));
  }

  zone(name: string): Zone {
    return new Zone(name);
  }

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
