/** The parts of a state frame. */

import { scale, type Quat, type Vec3 } from '../math.js';
import type { PartState } from '../wire.js';
import type { BitReader } from './bit-reader.js';
import { readAdded, STEPS_PER_METRE } from './steps.js';

/** A part as both ends know it, in steps. One that isn't turned has a rotation of four zeros. */
export type KnownPart = Readonly<{
  name: string;
  offset: Vec3;
  rotation: Quat;
  pivot: Vec3;
  visible: boolean;
  solid: boolean;
}>;

const UNTOUCHED: Omit<KnownPart, 'name'> = {
  offset: [0, 0, 0],
  rotation: [0, 0, 0, 0],
  pivot: [0, 0, 0],
  visible: true,
  solid: true,
};

/** In v1 all of them come again when one has changed. */
export function readWholeParts(reader: BitReader, baseline: KnownPart[]): KnownPart[] {
  if (!reader.flag()) return baseline;
  return reader.list(() => ({
    ...UNTOUCHED,
    name: reader.text(),
    offset: readAdded(reader, UNTOUCHED.offset),
    visible: reader.flag(),
    solid: reader.flag(),
  }));
}

/** In v2 each is a difference from the part of that name in the baseline. */
export function readChangedParts(reader: BitReader, baseline: KnownPart[]): KnownPart[] {
  const named = (name: string) => baseline.find((part) => part.name === name) ?? { ...UNTOUCHED, name };
  const listed = reader.flag() ? reader.list(() => named(reader.text())) : baseline;
  return listed.map((part) => (reader.flag() ? readChange(reader, part) : part));
}

export function partOf({ name, offset, rotation, pivot, visible, solid }: KnownPart): PartState {
  const part = { name, offset: scale(offset, 1 / STEPS_PER_METRE), visible, solid };
  const size = Math.hypot(...rotation);
  if (size === 0) return part;
  const turn = { rotation: rotation.map((steps) => steps / size) as Quat, pivot: scale(pivot, 1 / STEPS_PER_METRE) };
  return { ...part, turn };
}

function readChange(reader: BitReader, { name, offset, rotation, pivot }: KnownPart): KnownPart {
  return {
    name,
    offset: readAdded(reader, offset),
    rotation: rotation.map((steps) => (steps + reader.signed()) | 0) as Quat,
    pivot: readAdded(reader, pivot),
    visible: reader.flag(),
    solid: reader.flag(),
  };
}
