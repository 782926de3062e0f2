import { lerp, lerpRotation, type Rotation, type Vec3 } from '../math.js';
import type { EntityId } from '../wire.js';

/** Where something is at one instant. A part's position is its offset. */
export interface Pose {
  position: Vec3;
  rotation: Rotation;
  velocity: Vec3;
}

/** An entity's id, or a part's name. */
export type PoseKey = EntityId | string;

export type Poses = Map<PoseKey, Pose>;

export const partPose = (offset: Vec3): Pose => ({ position: offset, rotation: [0, 0, 0], velocity: [0, 0, 0] });

export function lerpPose(from: Pose, to: Pose, share: number): Pose {
  return {
    position: lerp(from.position, to.position, share),
    rotation: lerpRotation(from.rotation, to.rotation, share),
    velocity: to.velocity,
  };
}
