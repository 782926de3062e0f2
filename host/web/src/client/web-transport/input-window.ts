import { encodeInput } from '../binary/input-frame.js';
import { changesKey } from '../input-pacer.js';
import type { Controls } from '../input.js';
import type { NumberedInput } from '../link.js';

const MOST_IN_A_DATAGRAM = 48;

/** The inputs that the server has not yet said it has taken. Every datagram repeats them, so a loss costs no press. */
export class InputWindow {
  private waiting: { seq: number; frame: Uint8Array; isKeyChange: boolean }[] = [];
  private last: Controls | null = null;

  /** Returns whether it changes a key. */
  add({ controls, seq, seenTick }: NumberedInput): boolean {
    const isKeyChange = !this.last || changesKey(this.last, controls);
    this.last = controls;
    if (this.waiting.push({ seq, frame: encodeInput(controls, seq, seenTick), isKeyChange }) > MOST_IN_A_DATAGRAM) {
      this.waiting = this.waiting.filter((input) => input.isKeyChange || input.seq === seq);
    }
    return isKeyChange;
  }

  acknowledge(taken: number): void {
    this.waiting = this.waiting.filter(({ seq }) => seq > taken);
  }

  frames(): Uint8Array[] {
    return this.waiting.slice(0, MOST_IN_A_DATAGRAM).map(({ frame }) => frame);
  }
}
