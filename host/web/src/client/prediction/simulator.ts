import type { Controls } from '../input.js';
import { bitsOf, type Quat, type Vec3 } from '../math.js';
import { partPose, type Poses } from '../pose.js';
import type { Kinds, MapGeometry, MotionChange, Slide, State } from '../wire.js';

/** What `movement.wasm` exports. It imports nothing. */
export interface MovementExports {
  memory: { buffer: ArrayBuffer };
  /** The address at which to write the JSON for the next `load` or `observe`. */
  input(length: number): number;
  load(): number;
  observe(): number;
  rewind(): void;
  step(right: number, forward: number, yaw: number, pitch: number, buttons: number): void;
  /** The address of two lists of f64, each after its count: the entities, and then the parts. */
  poses(): number;
}

/** The keys that move the player, as `step` takes them. The upper half is the abilities. */
export function buttonsOf({ jump, brake, sprint, crouch, abilities }: Controls): number {
  return bitsOf([jump, brake, sprint, crouch]) | (abilities << 16);
}

/** The server's own world, round one player. Any method throws if the wasm traps, and none is of use after that. */
export class Simulator {
  private partNames: string[] = [];

  constructor(private readonly wasm: MovementExports) {}

  /** False for a simulation that this release doesn't know, or a map that it can't build. */
  load(simulation: number, kinds: Kinds, geometry: MapGeometry): boolean {
    this.partNames = geometry.parts.map(({ name }) => name);
    this.write({ simulation, kinds, geometry });
    return this.wasm.load() === 1;
  }

  /**
   * Takes every state, in order, and starts from it. False if the player steers nothing.
   * `motions` are all that there are. Without them, the last ones since `load` stay.
   */
  observe(state: State, slides: Slide[], motions?: readonly MotionChange[]): boolean {
    this.write({ state, slides, motions });
    return this.wasm.observe() === 1;
  }

  /** Goes back to the last state. */
  rewind(): void {
    this.wasm.rewind();
  }

  step(input: Controls): void {
    this.wasm.step(...input.move, ...input.look, buttonsOf(input));
  }

  /** What the player steers, what it has touched, the balls and moving props near it, and the parts that move. */
  poses(): Poses {
    let address = this.wasm.poses() >>> 0;
    // After the call, since any call may replace the buffer.
    const memory = new DataView(this.wasm.memory.buffer);
    const number = () => memory.getFloat64((address += 8) - 8, true);
    const vector = (): Vec3 => [number(), number(), number()];
    const poses: Poses = new Map();
    for (let left = number(); left > 0; left--) {
      poses.set(number(), { position: vector(), rotation: vector(), velocity: vector(), crouching: number() === 1 });
    }
    for (let left = number(); left > 0; left--) {
      const [name, offset] = [this.partNames[number()] ?? '', vector()];
      const turn = { rotation: [...vector(), number()] as Quat, pivot: vector() };
      const isTurned = turn.rotation.slice(0, 3).some((part) => part !== 0);
      poses.set(name, partPose(isTurned ? { offset, turn } : { offset }));
    }
    return poses;
  }

  private write(value: object): void {
    const bytes = new TextEncoder().encode(JSON.stringify(value));
    const address = this.wasm.input(bytes.length) >>> 0;
    new Uint8Array(this.wasm.memory.buffer).set(bytes, address);
  }
}
