/**
 * A cutscene's path is a cubic spline in time, through each waypoint at its moment. It starts and ends at rest, and on
 * each axis it stays between two waypoints, so it never swings wide into the ground or a wall. A leg of no seconds
 * is a cut.
 */

import type { Vec3, Waypoint } from '../../../client/index.js';
import { perAxis } from '../../../client/math.js';

type Track = 'position' | 'target';

/** Where the camera is and what it looks at, or null once the path has ended. */
export function alongPath(path: readonly Waypoint[], ageS: number): Record<Track, Vec3> | null {
  let startS = 0;
  for (const [index, { seconds }] of path.entries()) {
    if (ageS < startS + seconds) {
      const share = (ageS - startS) / seconds;
      return { position: onLeg(path, index, 'position', share), target: onLeg(path, index, 'target', share) };
    }
    startS += seconds;
  }
  return null;
}

/** On the leg that ends at waypoint `index`. The first stays where it is. */
function onLeg(path: readonly Waypoint[], index: number, track: Track, share: number): Vec3 {
  return perAxis((axis) => {
    const speedOf = (leg: number) => {
      const [from, to] = [path[leg - 1], path[leg]];
      return from && to && to.seconds > 0 ? (to[track][axis] - from[track][axis]) / to.seconds : 0;
    };
    const speed = speedOf(index);
    const [entering, leaving] = [between(speedOf(index - 1), speed), between(speed, speedOf(index + 1))];
    const rest = 1 - share;
    // Hermite's cubic, counted back from the leg's end.
    const behind = speed * rest ** 2 * (1 + 2 * share) - entering * share * rest ** 2 + leaving * share ** 2 * rest;
    const end = path[index];
    return end ? end[track][axis] - behind * end.seconds : 0;
  });
}

/** The speed at a waypoint. The harmonic mean of its legs' is what prevents overshooting. */
function between(before: number, after: number): number {
  return before * after > 0 ? (2 * before * after) / (before + after) : 0;
}
