import type { Person } from './entity.js';
import * as run from './host/run.js';
import * as host from './host/seats.js';
import { steeringOf } from './host/verbs.js';
import { personOf } from './known.js';
import { type Place, poseOf, Vec3 } from './math.js';
import { Scores } from './scores.js';

export type { Presence } from './host/types.js';

/**
 * What a player's hands are doing, whether or not its pawn can follow.
 *
 * @group verbs
 */
export interface Steering {
  /** Its pawn's eye, and the direction that it looks in. */
  eye: Vec3;
  aim: Vec3;
  /** Each from -1 to 1. */
  right: number;
  forward: number;
  fire: boolean;
  jump: boolean;
  use: boolean;
  sprint: boolean;
  crouch: boolean;
}

const seats: Seat[] = [];
const teams: Team[] = [];
const roster: Seat[] = [];

/**
 * A place on the roster. There is one object for each, so `===` works, and so does a `Map`.
 *
 * @example
 * ```ts
 * // In `tick`: whoever dies comes back in the graveyard, on the other side.
 * for (const seat of run.deaths().flatMap((death) => death.target.seat ?? [])) {
 *   run.hud().notice(`${seat.name} has turned`);
 *   seat.playFor(Team.at(1));
 *   seat.setSpawn(run.marker('graveyard'));
 *   seat.respawnAfter(3);
 * }
 * ```
 * @group seats
 * @inlineType Presence
 */
export class Seat {
  /** Players see these, and the result has them. */
  readonly scores = new Scores((name, value) => host.setSeatScore(this.index, name, value));
  #rosterTeam?: Team;
  #hasChangedTeam = false;

  private constructor(readonly index: number) {}

  /** From 0. If the roster has no such seat, whatever is asked of it is refused. */
  static at(index: number): Seat {
    return (seats[index] ??= new Seat(index));
  }

  /** Whether its player is there. */
  get presence() {
    return host.presenceOf(this.index);
  }

  /** The team that it plays for. */
  get team(): Team {
    return this.#hasChangedTeam ? Team.at(host.teamOf(this.index)) : this.rosterTeam;
  }

  /** The team that the backend gave it, which its token, its votes and the result keep. */
  get rosterTeam(): Team {
    return (this.#rosterTeam ??= Team.at(host.rosterTeamOf(this.index)));
  }

  /** The name that players see. */
  get name(): string {
    return host.nameOf(this.index);
  }

  /** Whether the server plays it. */
  get isBot(): boolean {
    return host.isBot(this.index);
  }

  /** What the backend gave as the seat's `data`, or `null`. */
  data(): unknown {
    return JSON.parse(host.dataOf(this.index));
  }

  /** What this mission has saved for the seat's account, or `null`. The manifest needs `saves = true`. */
  saved(): unknown {
    return JSON.parse(host.saveOf(this.index));
  }

  /** Replaces that, with up to 4 KiB of JSON. It is written with the result, or in a level when the seat leaves. */
  save(value: unknown): void {
    host.setSave(this.index, JSON.stringify(value ?? null));
  }

  /** The pawn while it is in the world, alive or not. */
  get pawn(): Person | undefined {
    const id = host.pawnOf(this.index);
    return id === undefined ? undefined : personOf(id);
  }

  /** Nothing while it has no pawn in the world. */
  get steering(): Steering | undefined {
    const steering = steeringOf(this.index);
    return steering && { ...steering, eye: Vec3.from(steering.eye), aim: Vec3.from(steering.aim) };
  }

  /** Gives it a team's side, HUD and enemies for the rest of the round. Every player is told, and no team forfeits. */
  playFor(team: Team): void {
    host.playFor(this.index, team.index);
    this.#hasChangedTeam = true;
  }

  /** Sets its `place` in the result, from 1. Seats may share one. */
  setPlace(place: number | undefined): void {
    host.setPlace(this.index, place);
  }

  /** Says where the seat spawns for the rest of the round. */
  setSpawn(at: Place): void {
    host.setSpawn(this.index, poseOf(at));
  }

  /** Says which kind of person the pawn is from its next spawn on. */
  setPawnKind(kind: string): void {
    host.setPawnKind(this.index, kind);
  }

  /** Spawns its pawn again after a while. A dead seat with no respawn to come is out, and watches. */
  respawnAfter(seconds: number): void {
    host.respawn(this.index, seconds);
  }

  /** An excused seat doesn't count as idle: one that guards a post, say, or rides along. */
  excuse(excused = true): void {
    host.excuse(this.index, excused);
  }

  toJSON(): number {
    return this.index;
  }
}

/**
 * A team of the manifest. There is one object for each.
 *
 * @group seats
 */
export class Team {
  /** Players see these. The result has them as `team0.name` and so on. */
  readonly scores = new Scores((name, value) => run.setTeamScore(this.index, name, value));

  private constructor(readonly index: number) {}

  /** From 0, in the manifest's order. */
  static at(index: number): Team {
    return (teams[index] ??= new Team(index));
  }

  /** The manifest's name for it. */
  get name(): string {
    return run.teamName(this.index);
  }

  /** The seats that play for it and aren't gone. */
  seats(): Seat[] {
    return allSeats().filter((seat) => seat.team === this && seat.presence !== 'gone');
  }

  toJSON(): number {
    return this.index;
  }
}

/** Gone ones included. */
export function allSeats(): readonly Seat[] {
  // A roster only grows.
  for (const count = host.count(); roster.length < count;) roster.push(Seat.at(roster.length));
  return roster;
}
