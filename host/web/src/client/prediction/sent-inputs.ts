import type { Clock } from '../clock.js';
import { NEUTRAL, type Controls } from '../input.js';
import type { Look } from '../math.js';
import type { State } from '../wire.js';

interface SentInput {
  seq: number;
  input: Controls;
  sentAt: number;
  /** The tick in which the server is expected to apply it. */
  tick: number;
}

const KEPT_INPUTS = 256;

/**
 * One connection's inputs that the server has not yet applied, and the tick in which each is due.
 *
 * That tick comes from the clock's smoothed estimate, not from each input's own acknowledgement. Jitter then costs a
 * correction only when the input changes, and not on every state of a fast car.
 */
export class SentInputs {
  private sent: SentInput[] = [];
  private applied = NEUTRAL;

  constructor(private readonly clock: Clock) {}

  add(seq: number, input: Controls, now: number): void {
    const tick = Math.floor(this.clock.ownTick(now)) + 1;
    if (this.sent.push({ seq, input, sentAt: now, tick }) > KEPT_INPUTS) this.sent.shift();
  }

  acknowledge({ ack, ackTick }: State, now: number): void {
    const last = this.sent.find(({ seq }) => seq === ack);
    if (last) {
      this.applied = last.input;
      this.clock.inputApplied(ackTick, last.sentAt, now);
    }
    this.sent = this.sent.filter(({ seq }) => seq > ack);
  }

  /** The server ignores the look of what was sent before the player knew of a turn. */
  turn(look: Look): void {
    this.applied = { ...this.applied, look };
    for (const sent of this.sent) sent.input = { ...sent.input, look };
  }

  /** The input of `tick`, in a prediction from the state of `startTick`. */
  dueIn(tick: number, startTick: number): Controls {
    const due = this.sent.filter((sent) => sent.tick <= tick);
    const input = due.at(-1)?.input ?? this.applied;
    // As on the server, a press lasts at least a tick.
    const tapped = due.some((sent) => sent.input.jump && Math.max(sent.tick, startTick + 1) === tick);
    return tapped ? { ...input, jump: true } : input;
  }
}
