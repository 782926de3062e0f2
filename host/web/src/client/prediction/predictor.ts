import type { Clock } from '../clock.js';
import type { Terrain } from '../collision/terrain.js';
import { held, NEUTRAL, type Input } from '../input.js';
import type { Kind } from '../kinds.js';
import { add, addScaled, distance, lerp, lerpRotation, scale, sub, turnBetween, type Vec3 } from '../math.js';
import type { EntityId, Movement, State } from '../wire.js';
import type { Body, Step } from './body.js';
import { driving } from './drive.js';
import { Surroundings } from './surroundings.js';
import { walking } from './walk.js';

/** How far a state moved the prediction. */
export interface Correction {
  metres: number;
  driving: boolean;
}

interface SentInput {
  seq: number;
  input: Input;
  sentAt: number;
  /** The tick in which the server is expected to apply it. */
  tick: number;
}

/** A prediction, from the state that it started at. */
interface Course {
  id: EntityId;
  step: Step;
  around: Surroundings;
  held: boolean;
  startTick: number;
  tick: number;
  body: Body;
}

/** With no news for this long, the prediction stands still rather than wander off. */
const MOST_PREDICTED_TICKS = 45;
const KEPT_INPUTS = 256;
/** A correction fades by 1/e in this time. */
const FADE_MS = 100;
/** A larger one is a teleport, and is shown as one. */
const SNAP_METRES = 5;

/**
 * Runs what the player steers ahead of the server, by replaying the inputs that it has not yet applied.
 *
 * It predicts on the clock's smoothed estimate, not from each input's own acknowledgement. Jitter then costs a
 * correction only when the input changes, and not on every state of a fast car.
 */
export class Predictor {
  private sent: SentInput[] = [];
  private applied = NEUTRAL;
  private course: Course | null = null;
  /** What is still shown of earlier corrections. */
  private error: { position: Vec3; rotation: Vec3; at: number } | null = null;

  constructor(
    private readonly clock: Clock,
    private readonly kinds: ReadonlyMap<string, Kind>,
    private readonly movement: Movement,
  ) {}

  inputSent(seq: number, input: Input, now: number): void {
    const tick = Math.floor(this.clock.ownTick(now)) + 1;
    if (this.sent.push({ seq, input, sentAt: now, tick }) > KEPT_INPUTS) this.sent.shift();
  }

  /** Starts again from `state`. Null unless it moved a prediction that was under way. */
  reconcile(state: State, terrain: Terrain, now: number): Correction | null {
    const [id, before, shown] = [this.course?.id, this.predict(now), this.at(now)];
    this.acknowledge(state, now);
    this.course = this.courseFrom(state, terrain);
    this.error = null;
    const after = this.predict(now);
    if (!before || !shown || !after || id !== state.you) return null;
    const metres = distance(before.position, after.position);
    if (metres < SNAP_METRES) {
      const rotation = turnBetween(after.rotation, shown.rotation);
      this.error = { position: sub(shown.position, after.position), rotation, at: now };
    }
    const kind = state.entities.find((entity) => entity.id === id)?.kind ?? '';
    return { metres, driving: this.kinds.get(kind)?.is === 'car' };
  }

  /** The body to show. Null while the player steers nothing. */
  at(now: number): Body | null {
    const body = this.predict(now);
    if (!body || !this.error) return body;
    const left = Math.exp((this.error.at - now) / FADE_MS);
    return {
      ...body,
      position: addScaled(body.position, this.error.position, left),
      rotation: add(body.rotation, scale(this.error.rotation, left)),
    };
  }

  private acknowledge({ ack, ackTick }: State, now: number): void {
    const last = this.sent.find(({ seq }) => seq === ack);
    if (last) {
      this.applied = last.input;
      this.clock.inputApplied(ackTick, last.sentAt, now);
    }
    this.sent = this.sent.filter(({ seq }) => seq > ack);
  }

  private courseFrom(state: State, terrain: Terrain): Course | null {
    const you = state.entities.find((entity) => entity.id === state.you);
    const kind = you && this.kinds.get(you.kind);
    // A passenger and the dead steer nothing, and are shown like anyone else.
    if (!you || !kind || kind.is === 'prop' || you.parent !== undefined || you.health === 0) return null;
    const { held, ...motion } = state.own;
    return {
      id: you.id,
      step: kind.is === 'car' ? driving(kind, this.movement) : walking(kind, this.movement),
      around: new Surroundings(terrain, state.entities, you, this.kinds),
      held,
      startTick: state.tick,
      tick: state.tick,
      body: { position: you.position, rotation: you.rotation, ...motion },
    };
  }

  private predict(now: number): Body | null {
    const { course } = this;
    if (!course) return null;
    const goal = Math.min(this.clock.ownTick(now), course.startTick + MOST_PREDICTED_TICKS);
    while (course.tick + 1 <= goal) {
      course.body = this.next(course);
      course.tick++;
    }
    // Looking into the unfinished tick makes a key show in the very frame that reads it.
    const [{ body }, next, share] = [course, this.next(course), Math.max(0, goal - course.tick)];
    return {
      ...next,
      position: lerp(body.position, next.position, share),
      rotation: lerpRotation(body.rotation, next.rotation, share),
    };
  }

  private next(course: Course): Body {
    const tick = course.tick + 1;
    const due = this.sent.filter((sent) => sent.tick <= tick);
    const input = due.at(-1)?.input ?? this.applied;
    // As on the server, a press lasts at least a tick.
    const tapped = due.some((sent) => sent.input.jump && Math.max(sent.tick, course.startTick + 1) === tick);
    const pressed = tapped ? { ...input, jump: true } : input;
    return course.step(course.body, course.held ? held(input) : pressed, course.around);
  }
}
