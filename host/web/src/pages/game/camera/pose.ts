/** Where a camera is and what it sees, and the geometry that all cameras share. */

import { MathUtils } from 'three';
import { directionOf, lookAlong, type Look, type Ray, type Vec3, type View } from '../../../client/index.js';
import { addScaled, clamp, cross, distance, dot, flat, length, normalize, rightOf, sub } from '../../../client/math.js';

const { degToRad, radToDeg } = MathUtils;

export interface Pose {
  position: Vec3;
  look: Look;
  /** From the bottom of the picture to its top, in degrees. */
  fov: number;
  /** How far ahead the thing is that it looks at. */
  focus: number;
  /** What is nearer than this is cut away. */
  cutaway?: number;
}

/** Right and up from the middle of the screen, each from -1 to 1. */
export type ScreenPoint = [x: number, y: number];

export const USUAL_FOV = 60;
/** Wider than this, the top and bottom of an upright phone's picture are badly stretched. */
export const UPRIGHT_FOV = 82;
export const WIDEST_FOV = 100;
const WALL_GAP_M = 0.3;

const halfSpan = (fov: number) => Math.tan(degToRad(fov / 2));

/** An upright phone needs a taller view to see as far to the sides. */
export function fovFor(aspect: number, usual = USUAL_FOV, widest = UPRIGHT_FOV): number {
  return clamp(2 * radToDeg(Math.atan(halfSpan(usual) / aspect)), usual, widest);
}

/** How much further back a camera must stand to make up for the width that `fovFor` can't give. */
export function stepBack(aspect: number): number {
  return clamp(halfSpan(USUAL_FOV) / (halfSpan(fovFor(aspect)) * aspect), 1, 2);
}

export function lookingAt(position: Vec3, target: Vec3, fov: number): Pose {
  const way = sub(target, position);
  const [yaw, pitch] = lookAlong(way);
  // Straight up or down there is no yaw to find.
  return { position, look: [length(flat(way)) < 1e-3 ? 0 : yaw, pitch], fov, focus: distance(position, target) };
}

/** How far a camera can go from `origin`, up to `wanted`. */
export function clearance(view: View, origin: Vec3, direction: Vec3, wanted: number): number {
  const hit = view.raycastMap({ origin, direction: normalize(direction) }, wanted + WALL_GAP_M);
  return hit ? Math.max(0, hit.distance - WALL_GAP_M) : wanted;
}

function axesOf({ look }: Pose): { ahead: Vec3; right: Vec3; up: Vec3 } {
  const [ahead, right] = [directionOf(look), rightOf(look[0])];
  return { ahead, right, up: cross(right, ahead) };
}

/** It starts behind what is cut away. */
export function rayThrough(pose: Pose, aspect: number, [x, y]: ScreenPoint): Ray {
  const { ahead, right, up } = axesOf(pose);
  const span = halfSpan(pose.fov);
  const way = addScaled(addScaled(ahead, right, x * span * aspect), up, y * span);
  return { origin: addScaled(pose.position, way, pose.cutaway ?? 0), direction: normalize(way) };
}

/** Null for a point behind the camera. */
export function onScreen(pose: Pose, aspect: number, point: Vec3): ScreenPoint | null {
  const { ahead, right, up } = axesOf(pose);
  const way = sub(point, pose.position);
  const span = dot(way, ahead) * halfSpan(pose.fov);
  return span > 0 ? [dot(way, right) / (span * aspect), dot(way, up) / span] : null;
}
