import type { ShownEntity, Stance } from '../../../../client/index.js';
import { clamp, dot, flat, forwardOf, length, rightOf } from '../../../../client/math.js';

const WALKING_SPEED = 0.3;
const RUNNING_SPEED = 2.8;
/** The legs turn at most this far from where the chest faces. */
const MOST_TWIST = 1.1;

/** What a person's movement chooses. Whether it aims is for its figure to say. */
export function stanceOf(person: ShownEntity, airborne: boolean): Stance {
  if (person.place !== undefined) return 'sit';
  if (person.health === 0) return 'die';
  if (airborne) return 'jump';
  if (person.crouching) return 'crouch';
  const speed = length(flat(person.velocity));
  if (speed < WALKING_SPEED) return 'idle';
  return speed < RUNNING_SPEED ? 'walk' : 'run';
}

/** A person's speed, which is negative backwards, and how far to the left its legs must turn to go that way. */
export function gaitOf({ velocity, rotation: [yaw] }: ShownEntity): { speed: number; twist: number } {
  const [ahead, aside] = [dot(velocity, forwardOf(yaw)), dot(velocity, rightOf(yaw))];
  const speed = Math.hypot(ahead, aside);
  if (speed < WALKING_SPEED) return { speed: 0, twist: 0 };
  const sign = ahead < -0.3 * speed ? -1 : 1;
  return { speed: sign * speed, twist: clamp(Math.atan2(-aside * sign, ahead * sign), -MOST_TWIST, MOST_TWIST) };
}
