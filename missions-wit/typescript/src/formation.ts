import type { Prop } from './entity.js';
import { placeProps } from './host/bodies.js';
import { poseOf } from './host/entities.js';

/**
 * Props that are all placed in one call, for far less fuel than each one's `place`. Change the numbers, then `place`.
 *
 * @group bodies
 */
export class Formation {
  /** Each has a number for each prop, in their order. They start as where the props are. */
  readonly x: Float32Array;
  readonly y: Float32Array;
  readonly z: Float32Array;
  readonly yaw: Float32Array;
  readonly #ids: Uint32Array;
  readonly #poses: Float32Array;

  constructor(props: readonly Prop[]) {
    this.#ids = Uint32Array.from(props, (prop) => prop.id);
    this.#poses = new Float32Array(4 * props.length);
    const column = (index: number) => this.#poses.subarray(index * props.length, (index + 1) * props.length);
    [this.x, this.y, this.z, this.yaw] = [column(0), column(1), column(2), column(3)];
    this.#ids.forEach((id, index) => {
      const pose = poseOf(id);
      if (!pose) return;
      this.x[index] = pose.position.x;
      this.y[index] = pose.position.y;
      this.z[index] = pose.position.z;
      this.yaw[index] = pose.yaw;
    });
  }

  /** If a prop is gone or a number is bad, it is refused, and none of them moves. */
  place(): void {
    placeProps(this.#ids, this.#poses);
  }
}
