/** Turning from one rotation to another. Nothing here changes its arguments. */

import {
  addScaled,
  cross,
  dot,
  length,
  perAxis,
  quatOf,
  rotate,
  scale,
  wrapAngle,
  type Quat,
  type Rotation,
  type Vec3,
} from './math.js';

/** Nearer to straight up or down than this, yaw and roll can't be told apart. */
const VERTICAL = 1e-7;

export const inverse = ([x, y, z, w]: Quat): Quat => [-x, -y, -z, w];

/** Turns by `b`, and then by `a`. */
export function multiply([ax, ay, az, aw]: Quat, [bx, by, bz, bw]: Quat): Quat {
  const [a, b]: [Vec3, Vec3] = [
    [ax, ay, az],
    [bx, by, bz],
  ];
  return [...addScaled(addScaled(cross(a, b), a, bw), b, aw), aw * bw - dot(a, b)];
}

export function rotationOf(quat: Quat): Rotation {
  const [right, up, back] = [rotate(quat, [1, 0, 0]), rotate(quat, [0, 1, 0]), rotate(quat, [0, 0, 1])];
  const level = Math.hypot(back[0], back[2]);
  const pitch = Math.atan2(-back[1], level);
  if (level < VERTICAL) return [Math.atan2(-right[2], right[0]), pitch, 0];
  return [Math.atan2(back[0], back[2]), pitch, Math.atan2(right[1], up[1])];
}

/**
 * `rotation`, turned by `share` of the shortest turn from `from` to `to`.
 *
 * The angles of something that tumbles leap by half a turn as it goes over the top, so it turns about one axis. What
 * has no roll turns angle by angle instead, which keeps a person upright.
 */
export function turned(rotation: Rotation, from: Rotation, to: Rotation, share: number): Rotation {
  if (from.every((angle, i) => angle === to[i])) return rotation;
  if ([rotation, from, to].every(([, , roll]) => roll === 0)) {
    return perAxis((i) => rotation[i] + wrapAngle(to[i] - from[i]) * share);
  }
  const turn = multiply(quatOf(to), inverse(quatOf(from)));
  return rotationOf(multiply(shareOf(turn, share), quatOf(rotation)));
}

export const lerpRotation = (from: Rotation, to: Rotation, share: number): Rotation => turned(from, from, to, share);

function shareOf([x, y, z, w]: Quat, share: number): Quat {
  const sine = length([x, y, z]);
  const halfAngle = Math.atan2(w < 0 ? -sine : sine, Math.abs(w)) * share;
  return [...scale([x, y, z], Math.sin(halfAngle) / (sine || 1)), Math.cos(halfAngle)];
}
