/**
 * Smooths the change from one camera to another. What is shown is the new camera plus a gap that a critically damped
 * spring closes, so the picture keeps up with a moving player, and a further change on the way causes no jerk.
 */

import { add, distance, sub, wrapAngle } from '../../../client/math.js';
import { wantsReducedMotion } from '../preferences.js';
import type { Pose } from './pose.js';

/** Per second. At 9, a twentieth of the gap is left after half a second. */
const STIFFNESS = 9;
/** Further than this, a flight would be a blur through walls, so it is a cut. */
const LONGEST_FLIGHT_M = 60;

class Gap {
  size = 0;
  private speed = 0;

  close(seconds: number): number {
    const pull = this.speed + STIFFNESS * this.size;
    const decay = Math.exp(-STIFFNESS * seconds);
    this.size = (this.size + pull * seconds) * decay;
    this.speed = (this.speed - STIFFNESS * pull * seconds) * decay;
    return this.size;
  }
}

const noGaps = () => ({ x: new Gap(), y: new Gap(), z: new Gap(), yaw: new Gap(), pitch: new Gap(), fov: new Gap() });

export class Transition {
  private gaps = noGaps();
  private last: { name: string; shown: Pose } | null = null;

  /** A new `name` says that `pose` is another camera's. */
  show(name: string, pose: Pose, seconds: number): Pose {
    if (this.last && this.last.name !== name) this.start(this.last.shown, pose);
    const { x, y, z, yaw, pitch, fov } = this.gaps;
    const position = add(pose.position, [x.close(seconds), y.close(seconds), z.close(seconds)]);
    const shown: Pose = {
      position,
      look: [pose.look[0] + yaw.close(seconds), pose.look[1] + pitch.close(seconds)],
      fov: pose.fov + fov.close(seconds),
      focus: pose.focus,
      // On its way the camera is nearer to the player, who must not be cut away too.
      cutaway: Math.max(0, (pose.cutaway ?? 0) - distance(position, pose.position)),
    };
    this.last = { name, shown };
    return shown;
  }

  private start(from: Pose, to: Pose): void {
    if (distance(from.position, to.position) > LONGEST_FLIGHT_M || wantsReducedMotion()) {
      this.gaps = noGaps();
      return;
    }
    const { x, y, z, yaw, pitch, fov } = this.gaps;
    [x.size, y.size, z.size] = sub(from.position, to.position);
    yaw.size = wrapAngle(from.look[0] - to.look[0]);
    pitch.size = from.look[1] - to.look[1];
    fov.size = from.fov - to.fov;
  }
}
