import type { Run } from './run.js';
import type { Seat, Team } from './seat.js';
import type { Verdict } from './verdict.js';

/**
 * An occasion on which `listen` is called.
 *
 * @group mission
 */
export type Hook = 'game-start' | 'round-start' | 'round-end' | 'game-end';
/**
 * One of the three times that every listener is called for a hook.
 *
 * @group mission
 */
export type Pass = 'pre' | 'on' | 'post';

/**
 * A mission, or a piece of one: an object, or an instance of a class, with any of these methods. None may be `async`,
 * but any may start a task with `run.start`.
 *
 * Pieces that were given to `run.add` are called in that order, and the mission itself last.
 *
 * @group mission
 */
export interface Mission extends Round {
  /** Once, before the first round. */
  gameStart?(run: Run): void;

  /** The world is clean and the players are about to spawn: set the round up. */
  roundStart?(run: Run): void;

  /**
   * A game-end condition, checked after each round. With any verdict, no round follows.
   *
   * Without one, `complete` ends the run, `failed` does once the retries are used up, and otherwise there is
   * another round.
   */
  gameOver?(run: Run): Verdict | undefined;

  /** The last chance to set scores. An abandoned run has no verdict. */
  gameEnd?(run: Run, verdict: Verdict | undefined): void;

  /** How many seats the team has open for late joiners. `cap` is the most that the host allows. */
  openSeats?(run: Run, team: Team, cap: number): number;

  /**
   * Every pass of the four hooks: each listener's `pre`, then each one's `on`, then each one's `post`.
   *
   * A listener that answers `wait` is asked again next tick, and those after it wait their turn; after 600 ticks of
   * that the run ends as an error. `roundStart` and its like are called once this is done with the `on` pass.
   */
  listen?(run: Run, hook: Hook, pass: Pass): 'done' | 'wait';
}

/**
 * The methods that concern a round in progress.
 *
 * @group mission
 */
export interface Round {
  /** A seat's pawn has entered the world: for the round, late, or after a respawn. */
  spawned?(run: Run, seat: Seat): void;

  /** Sixty times a second while a round is live. Events can be read only here and in `roundOver`. */
  tick?(run: Run): void;

  /** A round-end condition. All are checked after every tick, and the first verdict ends the round. */
  roundOver?(run: Run): Verdict | undefined;

  /** The round has ended with this verdict. */
  roundEnd?(run: Run, verdict: Verdict): void;

  /** The whole set of seats that are gone for good, whenever it changes. */
  gone?(run: Run, seats: Seat[]): void;
}

/**
 * Makes the default export of src/mission.ts. `create` is called once, before anyone has come: the params and the
 * map can be read, but what is spawned now goes with the first cleanup.
 *
 * @group mission
 */
export function mission(create: (run: Run) => Mission): (run: Run) => Mission {
  return create;
}
