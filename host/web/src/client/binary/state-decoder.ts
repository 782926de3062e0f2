import { perAxis, scale, TAU, type Vec3 } from '../math.js';
import type { Entity, PartState, Shot, State } from '../wire.js';
import { BitReader } from './bit-reader.js';

const STATE_FRAME = 1;
const STEPS_PER_METRE = 128;
const STEPS_PER_TURN = 4096;
/** Of velocity, yaw rate and steering. */
const STEPS_PER_UNIT = 64;

type Traits = Omit<Entity, 'id' | 'position' | 'rotation'>;

/** A place and a turn, in steps. */
interface Channels {
  position: Vec3;
  rotation: Vec3;
}

/** An entity as both ends know it. */
interface Known {
  id: number;
  channels: Channels;
  /** How the channels changed in the last state. The next change comes as its difference from this one. */
  change: Channels;
  traits: Traits;
}

const AT_REST: Channels = { position: [0, 0, 0], rotation: [0, 0, 0] };

/** Decodes the state frames of `runhost.bin.v1`. Each is a difference from the last, so a connection needs its own. */
export class StateDecoder {
  private tick = 0;
  private ack = 0;
  private you: number | null = null;
  private watching: number | null = null;
  private velocity: Vec3 = [0, 0, 0];
  private yawRate = 0;
  private steer = 0;
  private known: Known[] = [];
  private parts: PartState[] = [];

  /** Null for a type of frame that a later release added. After a throw the connection is of no further use. */
  decode(frame: Uint8Array): State | null {
    if (frame[0] !== STATE_FRAME) return null;
    const reader = new BitReader(frame.subarray(1));
    const header = this.readHeader(reader);
    this.readRemoved(reader);
    this.readChanged(reader);
    this.readAdded(reader);
    const shots = reader.list(() => readShot(reader));
    if (reader.flag()) this.parts = reader.list(() => readPart(reader));
    return { ...header, entities: this.known.map(entityOf), shots, parts: this.parts };
  }

  private readHeader(reader: BitReader): Omit<State, 'entities' | 'shots' | 'parts'> {
    this.tick = (this.tick + reader.signed()) >>> 0;
    this.ack = (this.ack + reader.signed()) >>> 0;
    const ackTick = (this.tick - reader.signed()) >>> 0;
    if (reader.flag()) [this.you, this.watching] = [reader.optional(), reader.optional()];
    const [grounded, held] = [reader.flag(), reader.flag()];
    this.velocity = perAxis((i) => (this.velocity[i] + reader.signed()) | 0);
    this.yawRate = (this.yawRate + reader.signed()) | 0;
    this.steer = (this.steer + reader.signed()) | 0;
    const own = {
      velocity: scale(this.velocity, 1 / STEPS_PER_UNIT),
      yawRate: this.yawRate / STEPS_PER_UNIT,
      steer: this.steer / STEPS_PER_UNIT,
      grounded,
      held,
    };
    return { tick: this.tick, ack: this.ack, ackTick, you: this.you, watching: this.watching, own };
  }

  private readRemoved(reader: BitReader): void {
    const removed = new Set(this.pick(reader));
    if (removed.size > 0) this.known = this.known.filter((known) => !removed.has(known));
  }

  private readChanged(reader: BitReader): void {
    const changed = new Set<Known>();
    for (const known of this.pick(reader)) {
      known.change = sum(known.change, readChannels(reader));
      known.channels = sum(known.channels, known.change);
      if (reader.flag()) known.traits = readTraits(reader);
      changed.add(known);
    }
    for (const known of this.known) if (!changed.has(known)) known.change = AT_REST;
  }

  private readAdded(reader: BitReader): void {
    const added = reader.list(() => ({
      id: reader.unsigned(),
      channels: readChannels(reader),
      change: AT_REST,
      traits: readTraits(reader),
    }));
    if (added.length > 0) this.known = this.known.concat(added).sort((a, b) => a.id - b.id);
  }

  /** The known entities that a series of gaps points at. */
  private *pick(reader: BitReader): Generator<Known> {
    let index = -1;
    for (let gap = reader.unsigned(); gap > 0; gap = reader.unsigned()) {
      index += gap;
      const known = this.known[index];
      if (!known) throw new Error('the frame names an entity that was never sent');
      yield known;
    }
  }
}

function sum(a: Channels, b: Channels): Channels {
  const wrap = (steps: number) => ((steps + STEPS_PER_TURN / 2) & (STEPS_PER_TURN - 1)) - STEPS_PER_TURN / 2;
  return {
    position: perAxis((i) => (a.position[i] + b.position[i]) | 0),
    rotation: perAxis((i) => wrap(a.rotation[i] + b.rotation[i])),
  };
}

function entityOf({ id, channels, traits }: Known): Entity {
  const position = scale(channels.position, 1 / STEPS_PER_METRE);
  return { id, position, rotation: scale(channels.rotation, TAU / STEPS_PER_TURN), ...traits };
}

function readChannels(reader: BitReader): Channels {
  return { position: perAxis(() => reader.signed()), rotation: perAxis(() => reader.signed()) };
}

function readPosition(reader: BitReader): Vec3 {
  return perAxis(() => reader.signed() / STEPS_PER_METRE);
}

/** What is absent is left out, as in JSON. */
function readTraits(reader: BitReader): Traits {
  const traits: Traits = { kind: reader.text() };
  for (const key of ['health', 'maxHealth', 'team', 'seat', 'parent', 'place'] as const) {
    const value = reader.optional();
    if (value !== null) traits[key] = value;
  }
  if (reader.flag()) traits.hostile = true;
  for (const key of ['label', 'prompt'] as const) {
    const value = reader.optionalText();
    if (value !== null) traits[key] = value;
  }
  return traits;
}

function readShot(reader: BitReader): Shot {
  return { by: reader.unsigned(), hit: reader.optional(), from: readPosition(reader), to: readPosition(reader) };
}

function readPart(reader: BitReader): PartState {
  return { name: reader.text(), offset: readPosition(reader), visible: reader.flag(), solid: reader.flag() };
}
