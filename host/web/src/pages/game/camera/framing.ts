import { MathUtils } from 'three';
import type { Vec3 } from '../../../client/index.js';
import { clamp, dot, forwardOf, sub } from '../../../client/math.js';
import { WIDEST_FOV, type Pose } from './pose.js';

const { damp, degToRad, radToDeg } = MathUtils;

/** The share of the picture's height that both are kept within. The HUD has the rest. */
const USED_SHARE = 0.7;
/** Per second. A ball that is hit straight up must not outrun it. */
const FOLLOWING_RATE = 14;

/** Tips a camera and widens its view until it holds the player and a tracked thing. If only one fits, the thing does. */
export class Framing {
  private tip = 0;
  private widening = 0;

  fit(pose: Pose, player: Vec3, tracked: Vec3 | undefined, seconds: number): Pose {
    const [yaw, pitch] = pose.look;
    const wanted = tracked ? framed(pose, player, tracked) : { pitch, fov: pose.fov };
    this.tip = damp(this.tip, wanted.pitch - pitch, FOLLOWING_RATE, seconds);
    this.widening = damp(this.widening, wanted.fov - pose.fov, FOLLOWING_RATE, seconds);
    return { ...pose, look: [yaw, pitch + this.tip], fov: pose.fov + this.widening };
  }
}

function framed({ position, look, fov }: Pose, player: Vec3, tracked: Vec3): { pitch: number; fov: number } {
  const elevationOf = (point: Vec3) => {
    const way = sub(point, position);
    return Math.atan2(way[1], Math.max(1, dot(way, forwardOf(look[0]))));
  };
  const [own, other] = [elevationOf(player), elevationOf(tracked)];
  const widened = clamp(radToDeg(Math.abs(other - own)) / USED_SHARE, fov, Math.max(fov, WIDEST_FOV));
  const reach = degToRad(widened * USED_SHARE) / 2;
  return { pitch: clamp(look[1], other - reach, other + reach), fov: widened };
}
