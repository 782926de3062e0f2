import { TICK_S } from '../clock.js';
import { Capsule } from '../collision/capsule.js';
import {
  add,
  addScaled,
  approach,
  dot,
  flat,
  forwardOf,
  length,
  normalize,
  quatOf,
  rightOf,
  rotate,
  scale,
  withoutPartInto,
} from '../math.js';
import type { CarKind, Movement } from '../wire.js';
import type { Body, Step } from './body.js';
import type { Surroundings } from './surroundings.js';
import { roll } from './tyres.js';

const ANGULAR_DAMPING = 0.5;
/** The springs, for each kilogram of the car. */
const STIFFNESS = 120;
const DAMPING = 12.8;
/** The share of the way to the ground's slope that the body tilts in a tick. */
const TILT_SHARE = 0.15;

/**
 * The server's car, flattened: its tyres on one spring, without roll or spin in a crash. Crashes and jumps are therefore
 * where the corrections are.
 */
export function driving(kind: CarKind, movement: Movement): Step {
  return (from, input, around) => {
    const body = { ...from, steer: approach(from.steer, input.move[0], movement.steerRate * TICK_S) };
    if (body.grounded) {
      const [forward, right] = [forwardOf(body.rotation[0]), rightOf(body.rotation[0])];
      const gait = { ahead: dot(body.velocity, forward), aside: dot(body.velocity, right), yawRate: body.yawRate };
      const { ahead, aside, yawRate } = roll(gait, body.steer, input, kind, movement);
      body.velocity = addScaled(addScaled([0, body.velocity[1], 0], forward, ahead), right, aside);
      body.yawRate = yawRate;
    }
    suspend(body, kind, movement, around);
    body.yawRate /= 1 + ANGULAR_DAMPING * TICK_S;
    body.rotation = add(body.rotation, [body.yawRate * TICK_S, 0, 0]);
    body.position = addScaled(body.position, body.velocity, TICK_S);
    stopAtWalls(body, kind, around);
    around.confine(body);
    return body;
  };
}

/** Holds the car above the ground under its axles, or lets it fall. */
function suspend(body: Body, kind: CarKind, movement: Movement, around: Surroundings): void {
  const [, height, extent] = kind.size;
  const [wheelbase, restingHeight] = [extent * movement.wheelbaseShare, height / 2 + movement.rideHeight];
  const forward = forwardOf(body.rotation[0]);
  const [front, rear] = [0.5, -0.5].map((end) =>
    around.below(addScaled(body.position, forward, end * wheelbase), restingHeight + wheelbase / 2),
  );
  const upright = rotate(quatOf(body.rotation), [0, 1, 0])[1] > 0.6;
  let lift = 0;
  if (front && rear && upright) {
    const slope = (rear.distance - front.distance) / wheelbase;
    const squeeze = restingHeight * Math.hypot(1, slope) - (front.distance + rear.distance) / 2;
    const rising = body.velocity[1] - dot(body.velocity, forward) * slope;
    body.grounded = STIFFNESS * squeeze > -movement.gravity;
    if (body.grounded) {
      lift = Math.max(0, movement.gravity + STIFFNESS * squeeze - DAMPING * rising);
      body.rotation = add(body.rotation, [0, (Math.atan(slope) - body.rotation[1]) * TILT_SHARE, 0]);
      body.velocity = addScaled(body.velocity, forward, -lift * slope * TICK_S);
    }
  } else if (front ?? rear) {
    // On an edge or overturned, anything may hold it up. It is left as the server has it moving.
    lift = movement.gravity;
  } else {
    body.grounded = false;
  }
  body.velocity = add(body.velocity, [0, (lift - movement.gravity) * TICK_S, 0]);
}

/** The body is three balls in a row here, which is enough not to be seen inside a wall. */
function stopAtWalls(body: Body, kind: CarKind, around: Surroundings): void {
  const [width, , extent] = kind.size;
  const forward = rotate(quatOf(body.rotation), [0, 0, -1]);
  for (const end of [-1, 0, 1]) {
    const ball = () => {
      const center = addScaled(body.position, forward, (end * (extent - width)) / 2);
      return new Capsule(center, 0, width / 2);
    };
    for (const shape of [...around.mapNear(ball().bounds), ...around.thingsNear(ball().bounds)]) {
      const contact = ball().penetration(shape);
      if (!contact || length(flat(contact.normal)) < 0.8) continue;
      const away = normalize(flat(contact.normal));
      body.position = add(body.position, scale(away, contact.depth));
      body.velocity = withoutPartInto(body.velocity, away);
    }
  }
}
