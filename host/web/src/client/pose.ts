import { add, lerp, quatOf, rotate, sub, type Rotation, type Vec3 } from './math.js';
import { lerpRotation, rotationOf } from './rotation.js';
import type { EntityId, PartState } from './wire.js';

/** Where something is at one instant. A part's position is its offset. */
export interface Pose {
  position: Vec3;
  rotation: Rotation;
  velocity: Vec3;
  crouching?: boolean;
  /** What a part is turned about, if it is turned. */
  pivot?: Vec3;
}

/** An entity's id, or a part's name. */
export type PoseKey = EntityId | string;

export type Poses = Map<PoseKey, Pose>;

export function partPose({ offset, turn }: Pick<PartState, 'offset' | 'turn'>): Pose {
  const rotation: Rotation = turn ? rotationOf(turn.rotation) : [0, 0, 0];
  return { position: offset, rotation, velocity: [0, 0, 0], pivot: turn?.pivot };
}

export function partAt({ name, visible, solid }: Omit<PartState, 'offset'>, pose: Pose): PartState {
  const { position: offset, rotation, pivot } = pose;
  return { name, offset, visible, solid, ...(pivot && { turn: { rotation: quatOf(rotation), pivot } }) };
}

/** The same pose of a part, told about `pivot` if there is one. Offsets about different pivots can't be compared. */
export function about(pose: Pose, pivot: Vec3 | undefined): Pose {
  if (!pivot) return pose;
  const shift = sub(pivot, pose.pivot ?? pivot);
  return { ...pose, pivot, position: add(pose.position, sub(rotate(quatOf(pose.rotation), shift), shift)) };
}

export function lerpPose(start: Pose, to: Pose, share: number): Pose {
  const from = about(start, to.pivot);
  return {
    position: lerp(from.position, to.position, share),
    rotation: lerpRotation(from.rotation, to.rotation, share),
    velocity: to.velocity,
    crouching: to.crouching,
    pivot: from.pivot,
  };
}
