/** Vectors, angles and rotations. Nothing here changes its arguments. */

export type Vec3 = [x: number, y: number, z: number];
export type Quat = [x: number, y: number, z: number, w: number];
/** Yaw about y, then pitch about x, then roll about z. */
export type Rotation = [yaw: number, pitch: number, roll: number];
export type Look = [yaw: number, pitch: number];

export const TAU = 2 * Math.PI;
export const AXES = [0, 1, 2] as const;
export const NO_TURN: Quat = [0, 0, 0, 1];

export const clamp = (value: number, min: number, max: number): number => Math.min(max, Math.max(min, value));
export const approach = (value: number, goal: number, step: number): number => value + clamp(goal - value, -step, step);
/** The same angle, within half a turn of zero. */
export const wrapAngle = (angle: number): number => angle - TAU * Math.round(angle / TAU);
/** Bit n is set if flag n is. */
export const bitsOf = (flags: boolean[]): number => flags.reduce((bits, flag, n) => bits | (Number(flag) << n), 0);

export const add = (a: Vec3, b: Vec3): Vec3 => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
export const sub = (a: Vec3, b: Vec3): Vec3 => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
export const scale = (a: Vec3, by: number): Vec3 => [a[0] * by, a[1] * by, a[2] * by];
export const addScaled = (a: Vec3, b: Vec3, by: number): Vec3 => [a[0] + b[0] * by, a[1] + b[1] * by, a[2] + b[2] * by];
export const dot = (a: Vec3, b: Vec3): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const length = (a: Vec3): number => Math.sqrt(dot(a, a));
export const distance = (a: Vec3, b: Vec3): number => length(sub(a, b));
export const normalize = (a: Vec3): Vec3 => scale(a, 1 / (length(a) || 1));
export const lerp = (a: Vec3, b: Vec3, share: number): Vec3 => addScaled(a, sub(b, a), share);
export const perAxis = (value: (axis: 0 | 1 | 2) => number): Vec3 => [value(0), value(1), value(2)];
/** The level part of a vector. */
export const flat = ([x, , z]: Vec3): Vec3 => [x, 0, z];

export function cross(a: Vec3, b: Vec3): Vec3 {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

export const forwardOf = (yaw: number): Vec3 => [-Math.sin(yaw), 0, -Math.cos(yaw)];
export const rightOf = (yaw: number): Vec3 => [Math.cos(yaw), 0, -Math.sin(yaw)];

/** The unit vector that a look points along. */
export function directionOf([yaw, pitch]: Look): Vec3 {
  return addScaled([0, Math.sin(pitch), 0], forwardOf(yaw), Math.cos(pitch));
}

/** The look that points along a vector. */
export function lookAlong([x, y, z]: Vec3): Look {
  return [Math.atan2(-x, -z), Math.atan2(y, Math.hypot(x, z))];
}

export function quatOf([yaw, pitch, roll]: Rotation): Quat {
  const [sy, sp, sr] = [Math.sin(yaw / 2), Math.sin(pitch / 2), Math.sin(roll / 2)];
  const [cy, cp, cr] = [Math.cos(yaw / 2), Math.cos(pitch / 2), Math.cos(roll / 2)];
  return [
    sp * cy * cr + cp * sy * sr,
    cp * sy * cr - sp * cy * sr,
    cp * cy * sr - sp * sy * cr,
    cp * cy * cr + sp * sy * sr,
  ];
}

export function rotate([x, y, z, w]: Quat, vector: Vec3): Vec3 {
  const twice = scale(cross([x, y, z], vector), 2);
  return add(addScaled(vector, twice, w), cross([x, y, z], twice));
}

export const unrotate = ([x, y, z, w]: Quat, vector: Vec3): Vec3 => rotate([-x, -y, -z, w], vector);
