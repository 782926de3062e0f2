import type { Controls } from '../input.js';
import { wrapAngle } from '../math.js';
import { lerpPose, partPose, type Poses } from '../pose.js';
import type { State } from '../wire.js';
import type { SentInputs } from './sent-inputs.js';
import { buttonsOf, type Simulator } from './simulator.js';

/** With no news for this long, the prediction stands still rather than wander off. */
const MOST_PREDICTED_TICKS = 45;
/**
 * A drift of the yaw or a stick that is smaller than this, for one tick, moves the player by millimetres. It waits for
 * the next state, since playing every tick again for each would more than double the work.
 */
const SMALL_DRIFT = 0.1;

/**
 * A prediction from one state, which the simulator has just observed.
 *
 * It plays into the unfinished tick, so that a key shows in the very frame that reads it. That tick's input may still
 * change, and the simulator can go back only to the state: then all the ticks since are played again.
 */
export class Course {
  /** The input of each tick that the simulator has played since the state. */
  private played: Controls[] = [];
  /** At the start and at the end of the last of those ticks. */
  private from: Poses = new Map();
  private to: Poses = new Map();

  constructor(
    private readonly simulator: Simulator,
    private readonly state: State,
    private readonly inputs: SentInputs,
  ) {}

  at(tick: number): Poses {
    const ahead = Math.max(0, Math.min(tick - this.state.tick, MOST_PREDICTED_TICKS));
    const finished = Math.floor(ahead);
    this.play(this.inputs.dueAfter(this.state, finished + 1));
    return new Map([...this.to].map(([key, to]) => [key, lerpPose(this.from.get(key) ?? to, to, ahead - finished)]));
  }

  private play(due: Controls[]): void {
    if (!this.played.every((input, index) => movesAlike(input, due[index]))) {
      this.simulator.rewind();
      this.played = [];
    }
    for (const input of due.slice(this.played.length)) {
      const isLast = this.played.push(input) === due.length;
      if (isLast) this.from = this.poses();
      this.simulator.step(input);
      if (isLast) this.to = this.poses();
    }
  }

  /** A part that has stopped is in here too. Its interpolated offset would still be on the way. */
  private poses(): Poses {
    const parts = this.state.parts.map((part) => [part.name, partPose(part)] as const);
    return new Map([...parts, ...this.simulator.poses()]);
  }
}

function movesAlike(a: Controls, b: Controls | undefined): boolean {
  if (!b || buttonsOf(a) !== buttonsOf(b)) return false;
  const drifts = [wrapAngle(a.look[0] - b.look[0]), a.move[0] - b.move[0], a.move[1] - b.move[1]];
  return drifts.every((drift) => Math.abs(drift) < SMALL_DRIFT);
}
