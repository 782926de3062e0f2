import { expect, test } from 'vitest';
import { BitReader } from '../src/client/binary/bit-reader.js';
import { encodeInput } from '../src/client/binary/input-frame.js';
import { StateDecoder } from '../src/client/binary/state-decoder.js';
import { controlsOf } from '../src/client/input.js';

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

/** A v2 frame that is three ticks on from its baseline, and in which a crate with these traits may be added. */
function frameV2(
  number: number,
  passedOver: number | null,
  { changed = '', corrected = '', newTraits = '' } = {},
): Uint8Array {
  const header = `${unsigned(passedOver === null ? 0 : passedOver + 1)}${signed(3, 0, 0)}010${signed(0, 0, 0, 0, 0)}`;
  const added = newTraits ? `${unsigned(1)}${crate(7, 0, 0, 0, 0, 0, 0)}${newTraits}` : END;
  const moved = corrected ? `1${corrected}` : `0${changed}${END}`;
  return Uint8Array.of(3, number, ...bytesOf(`${header}${END}${moved}${added}${END}0${END}00`));
}

const push = (steps: number) => `${unsigned(1)}${signed(steps, 0, 0, 0, 0, 0)}0`;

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
  const input = controlsOf({ move: [-9, NaN], look: [2.5 * Math.PI, -9], use: true, brake: true, weapon: NaN }, []);
  expect(Buffer.from(encodeInput(input, 70_000, 12)).toString('hex')).toBe('020c8100004000c0701101000c000000');
});

test('a v2 frame goes on from the baseline that it names, whatever came between', () => {
  const decoder = new StateDecoder();
  const after = (number: number, passedOver: number, changed: string) => {
    const state = decoder.decode(frameV2(number, passedOver, { changed }));
    return [state?.tick, state?.entities[0]?.position[0]];
  };
  decoder.decode(frameV2(253, null, { newTraits: `000${END}` }));
  expect(after(254, 0, push(128))).toEqual([6, 1]);
  expect(after(255, 0, push(1280))).toEqual([9, 12]);
  expect(after(0, 0, '')).toEqual([12, 12]);
  expect(after(1, 2, push(0)), 'with the change of frame 254').toEqual([9, 2]);
  expect(decoder.decode(frameV2(2, null))).toMatchObject({ tick: 3, entities: [] });
});

test('in a coasting frame, what is not named goes on as it last moved', () => {
  const decoder = new StateDecoder();
  let number = 0;
  const after = (corrected: string) => {
    const entity = decoder.decode(frameV2(++number, 0, { corrected }))?.entities[0];
    return [entity?.position[0], Math.round(((entity?.rotation[0] ?? NaN) / Math.PI) * 2048)];
  };
  const flat = (grain: number, isSudden: boolean, x: number, yaw: number) =>
    `${unsigned(0)}${signed(grain)}${Number(isSudden)}1${signed(x, 0, yaw)}${unsigned(0)}`;
  decoder.decode(frameV2(0, null, { newTraits: `000${END}` }));
  expect(after(flat(2, false, 32, 5))).toEqual([1, 20]);
  expect(after(unsigned(1))).toEqual([2, 40]);
  expect(after(flat(1, true, -32, 10)), 'a sudden turn is eight times as coarse').toEqual([2.5, 200]);
  expect(after(unsigned(1)), 'and does not go on').toEqual([3, 200]);
  expect(after(flat(0, true, -64, 1)), 'unless the grain is the finest').toEqual([3, 201]);
  expect(() => after(unsigned(2))).toThrow('never sent');
  expect(() => after(flat(17, false, 0, 0))).toThrow('grain');
});

test('a baseline may be 32 frames back, and no more', () => {
  const namingTheFirst = (number: number) => () => {
    const decoder = new StateDecoder();
    for (let earlier = 0; earlier < number; earlier++) decoder.decode(frameV2(earlier, earlier === 0 ? null : 0));
    return decoder.decode(frameV2(number, number - 1))?.tick;
  };
  expect(namingTheFirst(32)()).toBe(6);
  expect(namingTheFirst(33)).toThrow('not kept');
});

test('a property from a later release is passed over', () => {
  const half = (0x3f00_0000).toString(2).padStart(32, '0');
  const newTraits = `000${unsigned(2)}${unsigned(200)}${half}${unsigned(2)}${half}`;
  const state = new StateDecoder().decode(frameV2(0, null, { newTraits }));
  expect(state?.entities[0]?.properties).toEqual({ gravity: 0.5 });
});
