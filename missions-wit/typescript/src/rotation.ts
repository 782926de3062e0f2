import { type Vec3, vec3 } from './math.js';

/**
 * A whole rotation, as a quaternion.
 *
 * @group math
 */
export class Rotation {
  static readonly NONE = new Rotation(0, 0, 0, 1);

  private constructor(
    readonly x: number,
    readonly y: number,
    readonly z: number,
    readonly w: number,
  ) {}

  /** From plain numbers, such as a checkpoint gives back. */
  static from({ x, y, z, w }: { x: number; y: number; z: number; w: number }): Rotation {
    return new Rotation(x, y, z, w);
  }

  /** Anticlockwise, for one whom the axis points at. */
  static about(axis: Vec3, radians: number): Rotation {
    const scale = Math.sin(radians / 2) / axis.length;
    return new Rotation(axis.x * scale, axis.y * scale, axis.z * scale, Math.cos(radians / 2));
  }

  /** Turns to the left. */
  static yaw(radians: number): Rotation {
    return Rotation.about(vec3(0, 1, 0), radians);
  }

  /** Lifts the nose. */
  static pitch(radians: number): Rotation {
    return Rotation.about(vec3(1, 0, 0), radians);
  }

  /** Lifts the right side. */
  static roll(radians: number): Rotation {
    return Rotation.about(vec3(0, 0, 1), radians);
  }

  /** This rotation first, and then the other. */
  followedBy({ x, y, z, w }: Rotation): Rotation {
    return new Rotation(
      w * this.x + x * this.w + y * this.z - z * this.y,
      w * this.y - x * this.z + y * this.w + z * this.x,
      w * this.z + x * this.y - y * this.x + z * this.w,
      w * this.w - x * this.x - y * this.y - z * this.z,
    );
  }

  /** The direction, turned. */
  turn(direction: Vec3): Vec3 {
    const undone = new Rotation(-this.x, -this.y, -this.z, this.w);
    const { x, y, z } = undone.followedBy(new Rotation(direction.x, direction.y, direction.z, 0)).followedBy(this);
    return vec3(x, y, z);
  }
}
