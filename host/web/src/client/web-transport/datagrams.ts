import { StateDecoder } from '../binary/state-decoder.js';
import type { State } from '../wire.js';
import { joined, viewOf } from './records.js';

const [INPUTS, STATE, PING] = [5, 6, 7];
const STATE_HEAD_BYTES = 7;

export type ServerDatagram = { taken: number; state: NumberedFrame | null };

interface NumberedFrame {
  number: number;
  frame: Uint8Array;
}

/** A ping has no `state`. Null for a type that a later release added. Throws at one that is cut short. */
export function parseDatagram(datagram: Uint8Array): ServerDatagram | null {
  if (datagram[0] !== STATE && datagram[0] !== PING) return null;
  const view = viewOf(datagram);
  const taken = view.getUint32(1, true);
  if (datagram[0] === PING) return { taken, state: null };
  return { taken, state: { number: view.getUint16(5, true), frame: datagram.subarray(STATE_HEAD_BYTES) } };
}

/** `newest` is the number of the newest state that was decoded. */
export function inputsDatagram(newest: number | null, frames: Uint8Array[]): Uint8Array {
  const head = Uint8Array.of(INPUTS, 0, 0, newest === null ? 0 : 1);
  viewOf(head).setUint16(1, newest ?? 0, true);
  return joined([head, ...frames]);
}

/** Decodes the states of one session, which may be lost, doubled or out of order. */
export class StateReceiver {
  newest: number | null = null;
  private readonly decoder = new StateDecoder();

  /** Null for one that is to be dropped. */
  receive({ number, frame }: NumberedFrame): State | null {
    const ahead = this.newest === null ? 1 : (number - this.newest) & 0xffff;
    if (ahead === 0 || ahead >= 0x8000 || this.decoder.lacksBaselineOf(frame, ahead - 1)) return null;
    const state = this.decoder.decode(frame);
    if (state) this.newest = number;
    return state;
  }
}
