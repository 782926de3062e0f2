import { expect, test } from 'vitest';
import { BitReader } from '../src/client/binary/bit-reader.js';
import { encodeInput } from '../src/client/binary/input-frame.js';
import { StateDecoder } from '../src/client/binary/state-decoder.js';
import { NEUTRAL, quantize } from '../src/client/input.js';

/** Frames are spelled out in bits here, as `docs/protocol.md` gives them. */
const unsigned = (value: number) =>
  (value + 1).toString(2).replace(/^.(.*)/, (all, rest: string) => '0'.repeat(rest.length) + all);
const signed = (...values: number[]) =>
  values.map((value) => unsigned(value < 0 ? -2 * value - 1 : 2 * value)).join('');
const text = (words: string) =>
  unsigned(Buffer.byteLength(words)) +
  [...Buffer.from(words)].map((byte) => byte.toString(2).padStart(8, '0')).join('');
const bytesOf = (bits: string) =>
  Uint8Array.from(bits.match(/.{1,8}/g) ?? [], (byte) => parseInt(byte.padEnd(8, '0'), 2));

const END = unsigned(0);
const crate = (id: number, ...channels: number[]) =>
  `${unsigned(id)}${signed(...channels)}${text('crate')}${unsigned(0).repeat(6)}000`;

function frame({ removed = '', changed = '', added = [] as string[], tail = `${unsigned(0)}0` }): Uint8Array {
  const header = `${signed(3, 0, 0)}010${signed(0, 0, 0, 0, 0)}`;
  return bytesOf(`00000001${header}${removed}${END}${changed}${END}${unsigned(added.length)}${added.join('')}${tail}`);
}

test('numbers read back at the ends of their range', () => {
  const reader = new BitReader(bytesOf(unsigned(2 ** 32 - 1) + signed(-(2 ** 31), 2 ** 31 - 1) + text('é☃')));
  expect([reader.unsigned(), reader.signed(), reader.signed(), reader.text()]).toEqual([
    2 ** 32 - 1,
    -(2 ** 31),
    2 ** 31 - 1,
    'é☃',
  ]);
  expect(() => new BitReader(bytesOf(unsigned(2 ** 32))).unsigned()).toThrow();
});

test('a change adds to the last change, until a state leaves the entity out', () => {
  const decoder = new StateDecoder();
  const xAfter = (changed: string) => decoder.decode(frame({ changed }))?.entities[0]?.position[0];
  const push = (steps: number) => `${unsigned(1)}${signed(steps, 0, 0, 0, 0, 0)}0`;
  decoder.decode(frame({ added: [crate(7, 128, 0, 0, 0, 0, 0)] }));
  expect([push(64), push(0), '', push(64)].map(xAfter)).toEqual([1.5, 2, 2, 2.5]);
});

test('an angle goes the short way round', () => {
  const decoder = new StateDecoder();
  decoder.decode(frame({ added: [crate(1, 0, 0, 0, 2047, 0, 0)] }));
  const state = decoder.decode(frame({ changed: `${unsigned(1)}${signed(0, 0, 0, 1, 0, 0)}0` }));
  expect(state?.entities[0]?.rotation[0]).toBeCloseTo(-Math.PI);
});

test('gaps count among the known entities, which stay in order of id', () => {
  const decoder = new StateDecoder();
  const at = (id: number) => crate(id, 0, 0, 0, 0, 0, 0);
  decoder.decode(frame({ added: [10, 20, 30, 40].map(at) }));
  const state = decoder.decode(frame({ removed: unsigned(2) + unsigned(2), added: [at(15)] }));
  expect(state?.entities.map(({ id }) => id)).toEqual([10, 15, 30]);
  expect(() => decoder.decode(frame({ removed: unsigned(4) }))).toThrow('never sent');
});

test('parts stay until they are sent again, and shots last one state', () => {
  const decoder = new StateDecoder();
  const shots = unsigned(1) + unsigned(4) + unsigned(6) + signed(0, 128, 0, 0, 128, -256);
  const first = decoder.decode(frame({ tail: `${shots}1${unsigned(1)}${text('gate')}${signed(0, 384, 0)}10` }));
  const parts = [{ name: 'gate', offset: [0, 3, 0], visible: true, solid: false }];
  expect(first).toMatchObject({ tick: 3, shots: [{ by: 4, hit: 5, from: [0, 1, 0], to: [0, 1, -2] }], parts });
  expect(decoder.decode(frame({}))).toMatchObject({ tick: 6, shots: [], parts });
});

test('a frame that is cut anywhere is an error', () => {
  const whole = frame({ added: [crate(7, 1, 2, 3, 4, 5, 6)] });
  for (let length = 1; length < whole.length; length++) {
    expect(() => new StateDecoder().decode(whole.subarray(0, length))).toThrow();
  }
});

test('an input is sixteen bytes, and wild numbers in it become legal ones', () => {
  const input = quantize({ ...NEUTRAL, move: [-9, NaN], look: [2.5 * Math.PI, -9], use: true, brake: true });
  expect(Buffer.from(encodeInput(input, 70_000, 12)).toString('hex')).toBe('020c8100004000c0701101000c000000');
});
