import { AXIS_STEPS, LOOK_STEPS, VERBS, type Controls } from '../input.js';
import { bitsOf, TAU } from '../math.js';

const [INPUT_FRAME, INPUT_FRAME_WITH_VERBS] = [2, 4];

/** Sixteen bytes, or with a verb the twenty that only `runhost.bin.v2` takes. A `seenTick` of 0 means none. */
export function encodeInput(input: Controls, seq: number, seenTick: number): Uint8Array {
  const hasVerbs = VERBS.some((verb) => input[verb]);
  const frame = new DataView(new ArrayBuffer(hasVerbs ? 20 : 16));
  frame.setUint8(0, hasVerbs ? INPUT_FRAME_WITH_VERBS : INPUT_FRAME);
  frame.setUint8(1, bitsOf([input.fire, input.jump, input.use, input.brake]));
  input.move.forEach((axis, i) => frame.setInt8(2 + i, Math.round(axis * AXIS_STEPS)));
  input.look.forEach((angle, i) => frame.setInt16(4 + 2 * i, Math.round((angle / TAU) * LOOK_STEPS), true));
  frame.setUint32(8, seq, true);
  frame.setUint32(12, seenTick, true);
  if (hasVerbs) {
    frame.setUint8(16, bitsOf([input.sprint, input.crouch, input.reload]));
    frame.setUint8(17, input.weapon);
    frame.setUint16(18, input.abilities, true);
  }
  return new Uint8Array(frame.buffer);
}
