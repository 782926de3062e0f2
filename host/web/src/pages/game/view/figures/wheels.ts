import * as THREE from 'three';
import type { ShownEntity } from '../../../../client/index.js';
import { clamp, dot, forwardOf, TAU, wrapAngle } from '../../../../client/math.js';

const FULL_LOCK = 0.55;
/** True steering at speed is too slight to see. */
const EXAGGERATION = 1.5;

/** `node` is at the wheel's centre, with x along its axle. */
export interface Wheel {
  node: THREE.Object3D;
  /** In metres, and negative where the node's own forwards is +z. */
  radius: number;
  steers: boolean;
}

/** Rolls and steers a car's wheels by how it moves. */
export class Wheels {
  /** Forwards. */
  speed = 0;
  steering = 0;
  private lastYaw: number | null = null;

  constructor(
    private readonly wheels: Wheel[],
    private readonly wheelbase: number,
  ) {}

  turn({ rotation: [yaw], velocity }: ShownEntity, seconds: number): void {
    if (seconds === 0) return;
    const speed = (this.speed = dot(velocity, forwardOf(yaw)));
    if (Math.abs(speed) > 0.5) {
      // Others' steering isn't sent, but their turning gives it away.
      const angle = Math.atan(((wrapAngle(yaw - (this.lastYaw ?? yaw)) / seconds) * this.wheelbase) / speed);
      const wanted = clamp(angle * EXAGGERATION, -FULL_LOCK, FULL_LOCK);
      this.steering = THREE.MathUtils.damp(this.steering, wanted, 10, seconds);
    }
    this.lastYaw = yaw;
    for (const { node, radius, steers } of this.wheels) {
      node.rotation.set((node.rotation.x - (speed * seconds) / radius) % TAU, steers ? this.steering : 0, 0, 'YXZ');
    }
  }
}
