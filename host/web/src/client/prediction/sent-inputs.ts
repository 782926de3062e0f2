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

  constructor(
    private readonly clock: Clock,
    private applied = NEUTRAL,
  ) {}

  get newest(): Controls {
    return this.sent.at(-1)?.input ?? this.applied;
  }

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

  /** The inputs of so many ticks after `state`, as the server will take them. */
  dueAfter(state: State, ticks: number): Controls[] {
    let [input, abilities] = [this.applied, state.own.abilitiesDown ?? 0];
    // The server takes one change of the abilities in each tick, so one that it has acknowledged may still be waiting.
    const waiting = input.abilities === abilities ? [] : [input.abilities];
    const unapplied = [...this.sent];
    return Array.from({ length: ticks }, (_, index) => {
      const arriving = unapplied.splice(0, unapplied.findLastIndex(({ tick }) => tick <= state.tick + 1 + index) + 1);
      for (const next of arriving) {
        if (next.input.abilities !== input.abilities) waiting.push(next.input.abilities);
        input = next.input;
      }
      abilities = waiting.shift() ?? abilities;
      // A press lasts at least a tick.
      return { ...input, abilities, jump: input.jump || arriving.some((sent) => sent.input.jump) };
    });
  }
}
