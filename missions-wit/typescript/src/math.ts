/**
 * Where something is. Whatever takes a pose also takes a bare place, which then faces -z.
 *
 * @group math
 */
export type Place = Vec3 | Pose;

/**
 * A place or a direction, in metres, with y up.
 *
 * @group math
 */
export class Vec3 {
  static readonly ZERO = new Vec3(0, 0, 0);

  // Without `declare` each would be set twice, which costs a fifth more fuel.
  declare readonly x: number;
  declare readonly y: number;
  declare readonly z: number;

  constructor(x: number, y: number, z: number) {
    this.x = x;
    this.y = y;
    this.z = z;
  }

  /** From plain numbers, such as a checkpoint gives back. */
  static from({ x, y, z }: { x: number; y: number; z: number }): Vec3 {
    return new Vec3(x, y, z);
  }

  get length(): number {
    return Math.sqrt(this.x * this.x + this.y * this.y + this.z * this.z);
  }

  plus(other: Vec3): Vec3 {
    return new Vec3(this.x + other.x, this.y + other.y, this.z + other.z);
  }

  minus(other: Vec3): Vec3 {
    return new Vec3(this.x - other.x, this.y - other.y, this.z - other.z);
  }

  times(factor: number): Vec3 {
    return new Vec3(this.x * factor, this.y * factor, this.z * factor);
  }

  distanceTo(place: Place): number {
    return this.minus(positionOf(place)).length;
  }

  /** A pose here that faces `target`. */
  facing(target: Place): Pose {
    const { x, z } = this.minus(positionOf(target));
    return new Pose(this, Math.atan2(x, z));
  }
}

/**
 * Short for `new Vec3`.
 *
 * @group math
 */
export function vec3(x: number, y: number, z: number): Vec3 {
  return new Vec3(x, y, z);
}

/**
 * A place and a heading. A yaw of 0 faces -z and grows to the left.
 *
 * @group math
 */
export class Pose {
  constructor(
    readonly position: Vec3,
    readonly yaw = 0,
  ) {}

  /** From plain numbers, such as a checkpoint gives back. */
  static from({ position, yaw }: { position: { x: number; y: number; z: number }; yaw: number }): Pose {
    return new Pose(Vec3.from(position), yaw);
  }

  /** The same heading, some metres to its right and ahead. */
  moved(right: number, forward: number): Pose {
    const [sin, cos] = [Math.sin(this.yaw), Math.cos(this.yaw)];
    return new Pose(this.position.plus(vec3(cos * right - sin * forward, 0, -sin * right - cos * forward)), this.yaw);
  }
}

export function positionOf(place: Place): Vec3 {
  return 'position' in place ? place.position : place;
}

export function poseOf(place: Place): Pose {
  return 'position' in place ? place : new Pose(place);
}
