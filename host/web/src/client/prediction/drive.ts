import { TICK_S } from '../clock.js';
import type { Input } from '../input.js';
import { add, addScaled, approach, clamp, dot, quatOf, rotate, scale } from '../math.js';
import type { CarKind, Movement } from '../wire.js';
import type { Body, Step } from './body.js';

/** A bicycle on the plane that the car lies in, in place of the server's four sprung wheels. */
export function driving(kind: CarKind, movement: Movement): Step {
  const wheelbase = kind.size[2] * movement.wheelbaseShare;
  return (body, input, around) => {
    const next: Body = { ...body, steer: approach(body.steer, input.move[0], movement.steerRate * TICK_S) };
    if (body.grounded) {
      const speed = dot(body.velocity, rotate(quatOf(body.rotation), [0, 0, -1]));
      const lock = Math.min(kind.steering, Math.atan((kind.grip * wheelbase) / speed ** 2));
      next.yawRate = (-speed * Math.tan(next.steer * lock)) / wheelbase;
      next.rotation = add(body.rotation, [next.yawRate * TICK_S, 0, 0]);
      next.velocity = scale(rotate(quatOf(next.rotation), [0, 0, -1]), pedalled(speed, input, kind, movement));
    } else {
      next.rotation = add(body.rotation, [body.yawRate * TICK_S, 0, 0]);
      next.velocity = add(body.velocity, [0, -movement.gravity * TICK_S, 0]);
    }
    next.position = around.keepInside(addScaled(body.position, next.velocity, TICK_S), 0);
    return next;
  };
}

function pedalled(speed: number, { move: [, throttle], brake }: Input, kind: CarKind, movement: Movement): number {
  if (brake || throttle * speed < -0.5) return approach(speed, 0, kind.braking * TICK_S);
  if (throttle === 0) return approach(speed, 0, movement.coasting * TICK_S);
  const top = kind.topSpeed * (throttle < 0 ? movement.reverseShare : 1);
  return speed + throttle * kind.acceleration * clamp(1 - Math.abs(speed) / top, 0, 1) * TICK_S;
}
