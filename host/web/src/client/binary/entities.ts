/** The entities of a state frame, as differences from those of its baseline. */

import { perAxis, scale, TAU, type Vec3 } from '../math.js';
import { PROPERTIES } from '../properties.js';
import type { Entity } from '../wire.js';
import type { BitReader } from './bit-reader.js';
import { STEPS_PER_METRE, STEPS_PER_TURN } from './steps.js';

type Traits = Omit<Entity, 'id' | 'position' | 'rotation'>;

/** A place and a turn, in steps. */
interface Channels {
  position: Vec3;
  rotation: Vec3;
}

/** An entity as both ends know it. Baselines share these, so none is ever changed. */
export type KnownEntity = Readonly<{
  id: number;
  channels: Channels;
  /** How the channels changed in the last state. The next change comes as its difference from this one. */
  change: Channels;
  traits: Traits;
}>;

const AT_REST: Channels = { position: [0, 0, 0], rotation: [0, 0, 0] };
const COARSEST_GRAIN = 16;
const SUDDEN_TURN_BITS = 3;

export function readEntities(reader: BitReader, baseline: KnownEntity[], version: 1 | 2): KnownEntity[] {
  const removed = new Set(pick(reader, baseline));
  const kept = baseline.filter((known) => !removed.has(known));
  const moved = version === 2 && reader.flag() ? readCorrected(reader, kept) : readChanged(reader, kept, version);
  const added = reader.list(() => ({
    id: reader.unsigned(),
    channels: readChannels(reader),
    change: AT_REST,
    traits: readTraits(reader, version),
  }));
  return [...moved, ...added].sort((a, b) => a.id - b.id);
}

/** What the frame doesn't name stays where it is. */
function readChanged(reader: BitReader, kept: KnownEntity[], version: 1 | 2): KnownEntity[] {
  const changed = new Map<KnownEntity, KnownEntity>();
  for (const known of pick(reader, kept)) {
    const change = sum(known.change, readChannels(reader));
    const traits = reader.flag() ? readTraits(reader, version) : known.traits;
    changed.set(known, { id: known.id, channels: sum(known.channels, change), change, traits });
  }
  const resting = (known: KnownEntity) => (known.change === AT_REST ? known : { ...known, change: AT_REST });
  return kept.map((known) => changed.get(known) ?? resting(known));
}

/** What the frame doesn't name goes on as it last moved. */
function readCorrected(reader: BitReader, kept: KnownEntity[]): KnownEntity[] {
  let [coasting, grain] = [reader.unsigned(), 0];
  const moved = kept.map((known) => {
    if (coasting-- > 0) return { ...known, channels: sum(known.channels, known.change) };
    grain += reader.signed();
    if (grain < 0 || grain > COARSEST_GRAIN) throw new Error('the frame has a grain out of range');
    const corrected = readCorrection(reader, known, grain);
    coasting = reader.unsigned();
    return corrected;
  });
  if (coasting > 0) throw new Error('the frame names an entity that was never sent');
  return moved;
}

function readCorrection(reader: BitReader, known: KnownEntity, grain: number): KnownEntity {
  const [isSudden, isFlat] = [reader.flag(), reader.flag()];
  const numbers: Channels = isFlat
    ? { position: [reader.signed(), 0, reader.signed()], rotation: [reader.signed(), 0, 0] }
    : readChannels(reader);
  const traits = !isFlat && reader.flag() ? readTraits(reader, 2) : known.traits;
  const turnGrain = isSudden && grain > 0 ? grain + SUDDEN_TURN_BITS : grain;
  const steadied = (change: Channels) => (isSudden ? { ...change, rotation: AT_REST.rotation } : change);
  const change = sum(steadied(known.change), {
    position: perAxis((i) => numbers.position[i] << grain),
    rotation: perAxis((i) => numbers.rotation[i] << turnGrain),
  });
  return { id: known.id, channels: sum(known.channels, change), change: steadied(change), traits };
}

export function entityOf({ id, channels, traits }: KnownEntity): Entity {
  const position = scale(channels.position, 1 / STEPS_PER_METRE);
  return { id, position, rotation: scale(channels.rotation, TAU / STEPS_PER_TURN), ...traits };
}

/** The entities that a series of gaps points at. */
function* pick(reader: BitReader, entities: KnownEntity[]): Generator<KnownEntity> {
  let index = -1;
  for (let gap = reader.unsigned(); gap > 0; gap = reader.unsigned()) {
    index += gap;
    const known = entities[index];
    if (!known) throw new Error('the frame names an entity that was never sent');
    yield known;
  }
}

function sum(a: Channels, b: Channels): Channels {
  const wrap = (steps: number) => ((steps + STEPS_PER_TURN / 2) & (STEPS_PER_TURN - 1)) - STEPS_PER_TURN / 2;
  return {
    position: perAxis((i) => (a.position[i] + b.position[i]) | 0),
    rotation: perAxis((i) => wrap(a.rotation[i] + b.rotation[i])),
  };
}

function readChannels(reader: BitReader): Channels {
  return { position: perAxis(() => reader.signed()), rotation: perAxis(() => reader.signed()) };
}

/** What is absent is left out, as in JSON. */
function readTraits(reader: BitReader, version: 1 | 2): Traits {
  const traits: Traits = { kind: reader.text() };
  const readTexts = (...keys: ('label' | 'prompt' | 'disguise' | 'weapon')[]) => {
    for (const key of keys) if (reader.flag()) traits[key] = reader.text();
  };
  for (const key of ['health', 'maxHealth', 'team', 'seat', 'parent', 'place'] as const) {
    const value = reader.optional();
    if (value !== null) traits[key] = value;
  }
  if (reader.flag()) traits.hostile = true;
  readTexts('label', 'prompt');
  if (version === 1) return traits;

  if (reader.flag()) traits.crouching = true;
  readTexts('disguise', 'weapon');
  for (const [property, value] of reader.list(() => [PROPERTIES[reader.unsigned()], reader.float()] as const)) {
    // A later release may have more properties.
    if (property) (traits.properties ??= {})[property] = value;
  }
  return traits;
}
