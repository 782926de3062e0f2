/** The library's decoders and encoders against `tests/conformance`, which every client passes. */

import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { encodeInput } from '../src/client/binary/input-frame.js';
import { StateDecoder } from '../src/client/binary/state-decoder.js';
import { controlsOf, type Controls } from '../src/client/input.js';
import { inputsDatagram, parseDatagram, StateReceiver } from '../src/client/web-transport/datagrams.js';
import { RecordReader } from '../src/client/web-transport/records.js';

type InputMessage = Partial<Controls> & { seq: number; seenTick?: number };

interface Step {
  bytes: string;
  input?: InputMessage;
  inputs?: InputMessage[];
  received?: number | null;
}

const hexOf = (bytes: Uint8Array) => Buffer.from(bytes).toString('hex');

function casesOf(file: string): [name: string, steps: Step[]][] {
  const text = readFileSync(new URL(`../../../tests/conformance/${file}`, import.meta.url), 'utf8');
  const { cases } = JSON.parse(text) as { cases: { name: string; steps: Step[] }[] };
  return cases.map(({ name, steps }) => [name, steps]);
}

/** Matches `value`, with its fractions as exact as 32-bit floats are. */
function about(value: unknown): unknown {
  if (typeof value === 'number') return expect.closeTo(value, 5);
  if (Array.isArray(value)) return value.map(about);
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, about(field)]));
}

/** `fresh` makes a decoder for each case, which gives what a step has besides its bytes. */
function checkDecoding(file: string, fresh: () => (bytes: Uint8Array) => object): void {
  test.each(casesOf(file))('%s', (_, steps) => {
    const decode = fresh();
    for (const { bytes, ...wanted } of steps) {
      const decoding = () => decode(Buffer.from(bytes, 'hex'));
      if ('error' in wanted) expect(decoding, bytes).toThrow();
      else expect(decoding(), bytes).toEqual(about(wanted));
    }
  });
}

describe('states', () => {
  checkDecoding('states.json', () => {
    const decoder = new StateDecoder();
    return (bytes) => {
      const state = decoder.decode(bytes);
      return state ? { state } : { ignored: true };
    };
  });
});

describe('datagrams', () => {
  checkDecoding('datagrams.json', () => {
    const receiver = new StateReceiver();
    return (bytes) => {
      const datagram = parseDatagram(bytes);
      if (!datagram) return { ignored: true };
      const state = datagram.state && receiver.receive(datagram.state);
      return { taken: datagram.taken, state, received: receiver.newest };
    };
  });
});

describe('records', () => {
  checkDecoding('records.json', () => {
    const reader = new RecordReader();
    return (bytes) => ({ records: reader.read(bytes).map(hexOf) });
  });
});

describe('inputs', () => {
  const frameOf = ({ seq, seenTick = 0, abilities = 0, ...input }: InputMessage) =>
    encodeInput({ ...controlsOf(input, []), abilities }, seq, seenTick);

  test.each(casesOf('inputs.json'))('%s', (_, steps) => {
    for (const { bytes, input, inputs = [], received = null } of steps) {
      expect(hexOf(input ? frameOf(input) : inputsDatagram(received, inputs.map(frameOf)))).toBe(bytes);
    }
  });
});
