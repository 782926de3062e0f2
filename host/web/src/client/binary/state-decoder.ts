import { scale, type Vec3 } from '../math.js';
import type { OwnMotion, State } from '../wire.js';
import { BitReader } from './bit-reader.js';
import { entityOf, readEntities, type KnownEntity } from './entities.js';
import { partOf, readChangedParts, readWholeParts, type KnownPart } from './parts.js';
import { readAdded, readPoint, STEPS_PER_UNIT } from './steps.js';

const [STATE_FRAME_V1, STATE_FRAME_V2] = [1, 3];
/** How many frames back the baseline of a v2 frame can be. */
const KEPT_BASELINES = 32;

type OwnVerbs = Pick<OwnMotion, 'abilitiesDown' | 'abilitiesActive' | 'abilitiesBlocked' | 'useProgress'>;

/** All of a state that a later frame may depend on. */
interface Baseline {
  tick: number;
  ack: number;
  you: number | null;
  watching: number | null;
  /** These three are in steps. */
  velocity: Vec3;
  yawRate: number;
  steer: number;
  entities: KnownEntity[];
  parts: KnownPart[];
  verbs: OwnVerbs;
  /** The tick less the step. */
  stepLag: number | null;
}

const NOTHING: Baseline = {
  tick: 0,
  ack: 0,
  you: null,
  watching: null,
  velocity: [0, 0, 0],
  yawRate: 0,
  steer: 0,
  entities: [],
  parts: [],
  verbs: {},
  stepLag: null,
};

/**
 * Decodes the state frames of `runhost.bin.v1` and `v2`, by each one's first byte. A frame is a difference from an
 * earlier one, so a connection needs its own decoder.
 */
export class StateDecoder {
  private lastV1 = NOTHING;
  /** The newest last. */
  private readonly numbered: { number: number; baseline: Baseline }[] = [];

  /** Null for a type of frame that a later release added. After a throw the connection is of no further use. */
  decode(frame: Uint8Array): State | null {
    if (frame[0] === STATE_FRAME_V1) {
      this.lastV1 = { ...this.lastV1 };
      return readState(new BitReader(frame.subarray(1)), this.lastV1, 1);
    }
    if (frame[0] !== STATE_FRAME_V2) return null;
    const reader = new BitReader(frame.subarray(1));
    const number = reader.byte();
    const passedOver = reader.optional();
    const found = this.find(number, passedOver);
    if (!found) throw new Error("the frame's baseline is not kept");
    const baseline = { ...found };
    if (this.numbered.push({ number, baseline }) > KEPT_BASELINES) this.numbered.shift();
    return readState(reader, baseline, 2);
  }

  /**
   * Over a link that loses frames, such a one is dropped instead of decoded. The last `missed` before it never came, and
   * an older one may have the number of one of those.
   */
  lacksBaselineOf(frame: Uint8Array, missed: number): boolean {
    if (frame[0] !== STATE_FRAME_V2) return false;
    const reader = new BitReader(frame.subarray(1));
    const [number, passedOver] = [reader.byte(), reader.optional()];
    return (passedOver ?? missed) < missed || !this.find(number, passedOver);
  }

  private find(number: number, passedOver: number | null): Baseline | undefined {
    if (passedOver === null) return NOTHING;
    return this.numbered.findLast((kept) => ((number - 1 - kept.number) & 0xff) === passedOver)?.baseline;
  }
}

/** `known` starts as a copy of the frame's baseline, and is left as the frame's own. */
function readState(reader: BitReader, known: Baseline, version: 1 | 2): State {
  const header = readHeader(reader, known);
  known.entities = readEntities(reader, known.entities, version);
  const shots = reader.list(() => ({
    by: reader.unsigned(),
    hit: reader.optional(),
    from: readPoint(reader),
    to: readPoint(reader),
  }));
  known.parts = (version === 1 ? readWholeParts : readChangedParts)(reader, known.parts);
  const state = { ...header, entities: known.entities.map(entityOf), shots, parts: known.parts.map(partOf) };
  return version === 1 ? state : withEnding(state, reader, known);
}

function readHeader(reader: BitReader, known: Baseline): Omit<State, 'entities' | 'shots' | 'parts'> {
  known.tick = (known.tick + reader.signed()) >>> 0;
  known.ack = (known.ack + reader.signed()) >>> 0;
  const ackTick = (known.tick - reader.signed()) >>> 0;
  if (reader.flag()) [known.you, known.watching] = [reader.optional(), reader.optional()];
  const [grounded, held] = [reader.flag(), reader.flag()];
  known.velocity = readAdded(reader, known.velocity);
  known.yawRate = (known.yawRate + reader.signed()) | 0;
  known.steer = (known.steer + reader.signed()) | 0;
  const own = {
    velocity: scale(known.velocity, 1 / STEPS_PER_UNIT),
    yawRate: known.yawRate / STEPS_PER_UNIT,
    steer: known.steer / STEPS_PER_UNIT,
    grounded,
    held,
  };
  return { tick: known.tick, ack: known.ack, ackTick, you: known.you, watching: known.watching, own };
}

/** What follows the parts in v2. What is empty or zero is left out, as in JSON. */
function withEnding(state: State, reader: BitReader, known: Baseline): State {
  const blasts = reader.list(() => ({ position: readPoint(reader), radius: reader.float() }));
  if (reader.flag()) known.verbs = readVerbs(reader);
  if (reader.flag()) known.stepLag = reader.flag() ? reader.signed() : null;
  return {
    ...state,
    own: { ...state.own, ...known.verbs },
    ...(blasts.length > 0 && { blasts }),
    ...(known.stepLag !== null && { step: (state.tick - known.stepLag) >>> 0 }),
  };
}

function readVerbs(reader: BitReader): OwnVerbs {
  const verbs: OwnVerbs = {
    abilitiesDown: reader.unsigned(),
    abilitiesActive: reader.unsigned(),
    abilitiesBlocked: reader.unsigned(),
    useProgress: reader.unsigned() / STEPS_PER_UNIT,
  };
  return Object.fromEntries(Object.entries(verbs).filter(([, value]) => value !== 0));
}
