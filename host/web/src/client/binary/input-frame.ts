import { AXIS_STEPS, LOOK_STEPS, type Controls } from '../input.js';
import { TAU } from '../math.js';

const INPUT_FRAME = 2;

/** The 16 bytes of an input in `runhost.bin.v1`. A `seenTick` of 0 means none. */
export function encodeInput(input: Controls, seq: number, seenTick: number): Uint8Array {
  const frame = new DataView(new ArrayBuffer(16));
  const { move, look, fire, jump, use, brake } = input;
  frame.setUint8(0, INPUT_FRAME);
  frame.setUint8(1, Number(fire) | (Number(jump) << 1) | (Number(use) << 2) | (Number(brake) << 3));
  move.forEach((axis, i) => frame.setInt8(2 + i, Math.round(axis * AXIS_STEPS)));
  look.forEach((angle, i) => frame.setInt16(4 + 2 * i, Math.round((angle / TAU) * LOOK_STEPS), true));
  frame.setUint32(8, seq, true);
  frame.setUint32(12, seenTick, true);
  return new Uint8Array(frame.buffer);
}
