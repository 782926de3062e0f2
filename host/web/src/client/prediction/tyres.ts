import { TICK_S } from '../clock.js';
import type { Input } from '../input.js';
import { clamp } from '../math.js';
import type { CarKind, Movement } from '../wire.js';

/** How a car moves on the ground, in its own frame. */
export interface Gait {
  ahead: number;
  aside: number;
  yawRate: number;
}

/** At full lock the engine holds the speed that the tyres can take on this radius. */
const FULL_LOCK_RADIUS_M = 7;
/** The share of a wheel's sideways slip that it takes out in one tick. */
const SLIP_DAMPING = 0.2;
const WHEELS = [-1, 1].flatMap((side) => [-1, 1].map((end) => ({ side, end })));

/** One tick of the server's engine, brakes and four tyres, for a car that is level and evenly loaded. */
export function roll(gait: Gait, steer: number, input: Input, kind: CarKind, movement: Movement): Gait {
  const [width, height, length] = kind.size;
  const wheelbase = length * movement.wheelbaseShare;
  // All for each kilogram of the car.
  const [yawInertia, rollInertia] = [(width ** 2 + length ** 2) / 12, (width ** 2 + height ** 2) / 12];
  const traction = (Math.max(kind.grip, kind.braking / 2) / 2) * TICK_S;
  const { push, brake } = pedals(gait.ahead, steer, input, kind, movement);
  const lock = Math.min(kind.steering, Math.atan((kind.grip * wheelbase) / Math.max(0.01, gait.ahead ** 2)));

  const next = { ...gait };
  for (const { side, end } of WHEELS) {
    const [x, y] = [side * width * 0.45, (end * wheelbase) / 2];
    const angle = end > 0 ? steer * lock : 0;
    const [sin, cos] = [Math.sin(angle), Math.cos(angle)];
    const [ahead, aside] = [gait.ahead + gait.yawRate * x, gait.aside - gait.yawRate * y];
    const [driveLever, sideLever] = [x * cos - y * sin, -x * sin - y * cos];
    const give = 1 + sideLever ** 2 / yawInertia + movement.rideHeight ** 2 / rollInertia;
    const sideways = (-SLIP_DAMPING * (aside * cos - ahead * sin)) / give;
    const stopping = clamp(-(ahead * cos + aside * sin) / (1 + driveLever ** 2 / yawInertia), -brake, brake);
    const onward = (push + stopping) / WHEELS.length;
    const hold = Math.min(1, traction / Math.hypot(onward / 2, sideways));
    next.ahead += hold * (onward * cos - sideways * sin);
    next.aside += hold * (onward * sin + sideways * cos);
    next.yawRate += (hold * (onward * driveLever + sideways * sideLever)) / yawInertia;
  }
  return next;
}

/** The speed that the engine adds in a tick, and the most that the brakes take. */
function pedals(speed: number, steer: number, input: Input, kind: CarKind, movement: Movement) {
  const [, throttle] = input.move;
  const against = throttle * speed < 0 && Math.abs(speed) >= 1;
  if (input.brake || against) return { push: 0, brake: kind.braking * TICK_S };
  if (throttle === 0) return { push: 0, brake: movement.coasting * TICK_S };
  const top = kind.topSpeed * (throttle < 0 ? movement.reverseShare : 1);
  const cornering = Math.min(top, Math.sqrt(kind.grip * FULL_LOCK_RADIUS_M));
  const wanted = Math.min(top * Math.abs(throttle), top + (cornering - top) * Math.abs(steer) ** 3);
  const share = Math.max(0, speed * Math.sign(throttle)) / wanted;
  return { push: kind.acceleration * Math.sign(throttle) * Math.max(-0.5, 1 - share ** 2) * TICK_S, brake: 0 };
}
