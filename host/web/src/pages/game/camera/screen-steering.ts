import type { Look, ShownEntity, View } from '../../../client/index.js';
import { wrapAngle } from '../../../client/math.js';
import type { Reading } from '../input/controls.js';
import { aimAlong, aimAtCursor, type Aim } from './aim.js';
import type { Pose } from './pose.js';

/** A stick that turns by less than this is still held the same way. */
const SAME_PUSH_RADIANS = 0.35;

export interface Steering {
  aim: Aim;
  /** Where the pawn looks while it doesn't fire. */
  facing: Look;
  /** The way that "forward" walks. */
  forwardYaw: number;
}

interface Situation {
  view: View;
  pawn: ShownEntity;
  pose: Pose;
  aspect: number;
  /** Whether the pawn has anything to aim. */
  aims: boolean;
}

/** How far to the left of up a push on the screen is. */
const yawOf = ([right, up]: readonly [number, number]) => Math.atan2(-right, up);

/** Steers under a camera that the player can't turn: up walks up the screen, and a cursor or a stick aims. */
export class ScreenSteering {
  private facing = 0;
  private held: { push: number; forwardYaw: number } | null = null;

  face(yaw: number): void {
    this.facing = yaw;
  }

  steer({ move, pointing, fire }: Reading, { view, pawn, pose, aspect, aims }: Situation): Steering {
    const forwardYaw = this.forwardYaw(move, pose.look[0]);
    const car = view.entity(pawn.parent);
    if (car) this.facing = car.rotation[0];
    else if (this.held && !(fire && aims)) this.facing = forwardYaw + yawOf(move);

    let aim: Aim;
    if ('cursor' in pointing) {
      aim = aimAtCursor(view, pawn, pose, aspect, pointing.cursor);
      if (aims) this.facing = aim.look[0];
    } else {
      if (pointing.direction) this.facing = pose.look[0] + yawOf(pointing.direction);
      aim = aimAlong(view, pawn, pose, aspect, this.facing);
    }
    return { aim, facing: [wrapAngle(this.facing), 0], forwardYaw };
  }

  /** A push keeps its way while it is held. Else one who runs past a camera that turns after it would run in circles. */
  private forwardYaw(move: Reading['move'], cameraYaw: number): number {
    const push = yawOf(move);
    if (move[0] === 0 && move[1] === 0) this.held = null;
    else if (!this.held || Math.abs(wrapAngle(push - this.held.push)) > SAME_PUSH_RADIANS) {
      this.held = { push, forwardYaw: cameraYaw };
    }
    return this.held?.forwardYaw ?? cameraYaw;
  }
}
