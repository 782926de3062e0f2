/** What the player aims at: through the middle of the picture, under a cursor, or along a stick's direction. */

import { directionOf, lookAlong, type Look, type ShownEntity, type Vec3, type View } from '../../../client/index.js';
import { addScaled, clamp, dot, forwardOf, rightOf, sub } from '../../../client/math.js';
import { onScreen, rayThrough, type Pose, type ScreenPoint } from './pose.js';

const AIM_RANGE_M = 200;
/** Aiming at something nearer than this would swing the gun wildly. */
const NEAREST_AIM_M = 1.5;
/** A little way in, so that a shot from the side doesn't merely graze. */
const INTO_TARGET_M = 0.15;
/** A stick's crosshair is this far from the pawn, unless something is nearer, and stays this far within the screen. */
const STICK = { crosshairM: 5, screenShare: 0.92, reachM: 40, openGroundM: 12 };
/** How far off a ping lands that meets nothing. */
const OPEN_PING_M = 50;

export interface Aim {
  /** The look that sends a shot from the pawn's eye there. */
  look: Look;
  target: ShownEntity | null;
  /** The place to point out. */
  place: Vec3;
  crosshair: ScreenPoint | null;
}

export function aimAhead(view: View, pawn: ShownEntity, { position, look, focus }: Pose): Aim {
  const direction = directionOf(look);
  // From beside the player, so that nothing between it and the camera is aimed at.
  const origin = addScaled(position, direction, focus);
  const hit = view.raycast({ origin, direction }, AIM_RANGE_M);
  const reach = hit ? hit.distance + (hit.entity ? INTO_TARGET_M : 0) : AIM_RANGE_M;
  const point = addScaled(origin, direction, Math.max(NEAREST_AIM_M, reach));
  return {
    look: lookAlong(sub(point, view.eyeOf(pawn))),
    target: hit?.entity ?? null,
    place: hit?.point ?? groundUnder(view, addScaled(origin, direction, OPEN_PING_M)),
    crosshair: [0, 0],
  };
}

/** Over the ground the shot is level, and passes under the cursor. Over an entity or higher ground, it goes there. */
export function aimAtCursor(view: View, pawn: ShownEntity, pose: Pose, aspect: number, cursor: ScreenPoint): Aim {
  const { origin, direction } = rayThrough(pose, aspect, cursor);
  const eye = view.eyeOf(pawn);
  const range = pose.focus + AIM_RANGE_M;
  const hit = view.raycast({ origin, direction }, range);
  const toEyeLevel = (eye[1] - origin[1]) / direction[1];
  const reach = Math.min(hit?.distance ?? range, direction[1] < 0 && toEyeLevel > 0 ? toEyeLevel : range);
  const point = hit?.entity ? view.centerOf(hit.entity) : addScaled(origin, direction, reach);
  return {
    look: lookAlong(sub(point, eye)),
    target: hit?.entity ?? null,
    place: hit?.point ?? groundUnder(view, point),
    crosshair: cursor,
  };
}

/** A stick gives no height, so the shot rises or falls to the nearest thing in line that can be hurt. */
export function aimAlong(view: View, pawn: ShownEntity, pose: Pose, aspect: number, yaw: number): Aim {
  const eye = view.eyeOf(pawn);
  const inLine = nearestInLine(view, pawn, yaw);
  const look: Look = [yaw, inLine ? lookAlong(sub(view.centerOf(inLine), eye))[1] : 0];
  const direction = directionOf(look);
  const hit = view.raycast({ origin: eye, direction }, STICK.reachM);
  const shownAt = addScaled(eye, direction, Math.min(hit?.distance ?? Infinity, STICK.crosshairM));
  const spot = onScreen(pose, aspect, shownAt);
  const within = (value: number) => clamp(value, -STICK.screenShare, STICK.screenShare);
  return {
    look,
    target: hit?.entity ?? null,
    place: hit?.point ?? groundUnder(view, addScaled(eye, direction, STICK.openGroundM)),
    crosshair: spot && [within(spot[0]), within(spot[1])],
  };
}

/** What a driver points out, whose hands are busy. */
export function aheadOfCar(view: View, car: ShownEntity): Pick<Aim, 'place' | 'target'> {
  const ray = { origin: car.position, direction: forwardOf(car.rotation[0]) };
  const hit = view.raycast(ray, OPEN_PING_M);
  const place = hit?.point ?? groundUnder(view, addScaled(ray.origin, ray.direction, OPEN_PING_M));
  return { place, target: hit?.entity ?? null };
}

function nearestInLine(view: View, pawn: ShownEntity, yaw: number): ShownEntity | undefined {
  const along = (entity: ShownEntity, axis: Vec3) => dot(sub(entity.position, pawn.position), axis);
  const [ahead, right] = [forwardOf(yaw), rightOf(yaw)];
  const isInLine = (entity: ShownEntity) =>
    Math.abs(along(entity, right)) < (view.kindOf(entity)?.size[0] ?? 0) / 2 &&
    along(entity, ahead) > 0 &&
    along(entity, ahead) < STICK.reachM;
  return view.entities
    .filter((entity) => entity.health && entity !== pawn && entity.id !== pawn.parent && isInLine(entity))
    .sort((a, b) => along(a, ahead) - along(b, ahead))
    .find((entity) => view.canSee(entity));
}

function groundUnder(view: View, point: Vec3): Vec3 {
  return view.raycastMap({ origin: point, direction: [0, -1, 0] }, AIM_RANGE_M)?.point ?? point;
}
