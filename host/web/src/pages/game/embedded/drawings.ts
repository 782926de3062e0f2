/** The navigation mesh, paths and cones of sight, as lines and triangles. */

import { directionOf, lookAlong, type EntityId, type Vec3, type View } from '../../../client/index.js';
import { add, addScaled, rightOf, sub } from '../../../client/math.js';
import type { Drawing } from './sketch.js';

export interface Path {
  entity: EntityId;
  /** Those that lie ahead. */
  corners: Vec3[];
}

export interface Cone {
  entity: EntityId;
  eye: Vec3;
  ahead: Vec3;
  range: number;
  /** Its whole width. */
  angle: number;
  sees: EntityId[];
}

/** Above the floor, and each clear of the others. */
const LIFT_M = { mesh: 0.04, cone: 0.08, path: 0.12 };
const PATH_WIDTH_M = 0.2;
const GOAL_POST_M = 2;
/** Between a cone's rays. Less follows walls more closely, and costs more rays. */
const RAY_STEP = Math.PI / 60;
/** An eye that is higher above the map has its cone drawn in the air. */
const HIGHEST_EYE_M = 10;

/** The polygon is convex. */
export function polygonDrawing(polygon: Vec3[]): Drawing {
  const outline = polygon.map((corner) => lifted(corner, LIFT_M.mesh));
  return { ends: legsOf([...outline, ...outline.slice(0, 1)]).flat(), corners: fanOf(outline) };
}

/** A ribbon from the walker to a post at its goal. */
export function pathDrawing({ entity, corners }: Path, view: View): Drawing {
  const walker = view.entity(entity);
  const points = [...(walker ? [walker.position] : []), ...corners].map((point) => lifted(point, LIFT_M.path));
  const legs = legsOf(points);
  const post = points.slice(-1).flatMap((goal) => [goal, lifted(goal, GOAL_POST_M)]);
  return { ends: [...legs.flat(), ...post], corners: legs.flatMap(([from, to]) => ribbon(from, to)) };
}

/**
 * A sector on the floor below the eye, where a level one would be seen edge-on. It ends at what the map has at the
 * eye's height. A line leads from the eye to each person whom it sees.
 */
export function coneDrawing({ eye, ahead, range, angle, sees }: Cone, view: View): Drawing {
  const floor = view.raycastMap({ origin: eye, direction: [0, -1, 0] }, HIGHEST_EYE_M)?.point;
  const tip = floor ? lifted(floor, LIFT_M.cone) : eye;
  const width = Math.min(angle, 2 * Math.PI);
  const steps = Math.max(1, Math.ceil(width / RAY_STEP));
  const [yaw] = lookAlong(ahead);
  const rim = Array.from({ length: steps + 1 }, (_, step) => {
    const direction = directionOf([yaw + width * (step / steps - 0.5), 0]);
    return addScaled(tip, direction, view.raycastMap({ origin: eye, direction }, range)?.distance ?? range);
  });
  const sightLines = sees.flatMap((id) => {
    const seen = view.entity(id);
    return seen ? [eye, view.centerOf(seen)] : [];
  });
  return { ends: [...legsOf([tip, ...rim, tip]).flat(), ...sightLines], corners: fanOf([tip, ...rim]) };
}

function ribbon(from: Vec3, to: Vec3): Vec3[] {
  const right = rightOf(lookAlong(sub(to, from))[0]);
  const beside = (point: Vec3, side: number) => addScaled(point, right, (side * PATH_WIDTH_M) / 2);
  return fanOf([beside(from, -1), beside(from, 1), beside(to, 1), beside(to, -1)]);
}

function fanOf([first, ...others]: Vec3[]): Vec3[] {
  return first ? legsOf(others).flatMap((leg) => [first, ...leg]) : [];
}

function legsOf(points: Vec3[]): [from: Vec3, to: Vec3][] {
  return points.slice(1).map((to, index) => [points[index] ?? to, to]);
}

const lifted = (point: Vec3, metres: number): Vec3 => add(point, [0, metres, 0]);
