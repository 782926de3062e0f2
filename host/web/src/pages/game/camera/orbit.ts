import { directionOf, type Look } from '../../../client/index.js';
import { addScaled, clamp, scale, wrapAngle } from '../../../client/math.js';
import { clearance, type Pose } from './pose.js';
import { FREE_LOOK_S, type Take } from './take.js';

const PITCH_RANGE = [-Math.PI / 2, 1.1] as const;
const RETURNING_RATE = 4;
/** Less of a turn than this can't be seen. */
const SETTLED_RADIANS = 1e-3;

/** Lets one who only watches drag a camera round what it looks at. It swings back while the game goes on. */
export class Orbit {
  private by: Look = [0, 0];
  private sinceTurnS = Infinity;

  turn([yaw, pitch]: Look): void {
    if (yaw === 0 && pitch === 0) return;
    this.by = [wrapAngle(this.by[0] + yaw), this.by[1] + pitch];
    this.sinceTurnS = 0;
  }

  reset(): void {
    this.by = [0, 0];
  }

  apply(pose: Pose, { view, playedSeconds }: Take): Pose {
    this.sinceTurnS += playedSeconds;
    const kept = this.sinceTurnS < FREE_LOOK_S ? 1 : Math.exp(-RETURNING_RATE * playedSeconds);
    const [yaw, pitch] = [this.by[0] * kept, this.by[1] * kept];
    if (Math.hypot(yaw, pitch) < SETTLED_RADIANS) {
      this.reset();
      return pose;
    }
    const look: Look = [pose.look[0] + yaw, clamp(pose.look[1] + pitch, ...PITCH_RANGE)];
    this.by = [yaw, look[1] - pose.look[1]];

    const center = addScaled(pose.position, directionOf(pose.look), pose.focus);
    const back = scale(directionOf(look), -1);
    // From a little way out, since a cutscene may look at a point on the ground or in a wall.
    const start = Math.min(1, pose.focus);
    const focus = start + clearance(view, addScaled(center, back, start), back, pose.focus - start);
    return { position: addScaled(center, back, focus), look, fov: pose.fov, focus };
  }
}
