import { TICK_S } from '../clock.js';
import { Capsule } from '../collision/capsule.js';
import { add, addScaled, dot, forwardOf, length, rightOf, scale, sub, type Vec3 } from '../math.js';
import type { Movement, PersonKind } from '../wire.js';
import type { Step } from './body.js';

/** The server's walking, step for step. */
export function walking(kind: PersonKind, movement: Movement): Step {
  const [radius, height] = [kind.size[0] / 2, kind.size[1]];
  const { stepHeight } = movement;
  return (body, input, around) => {
    const [yaw] = input.look;
    const stick = addScaled(scale(rightOf(yaw), input.move[0]), forwardOf(yaw), input.move[1]);
    const wish = scale(stick, kind.speed / Math.max(1, length(stick)));
    const change = sub(wish, [body.velocity[0], 0, body.velocity[2]]);
    const most = (body.grounded ? movement.groundAcceleration : movement.airAcceleration) * TICK_S;
    let velocity: Vec3 = addScaled(body.velocity, change, Math.min(1, most / length(change)));
    const jumps = body.grounded && input.jump;
    velocity[1] = jumps ? kind.jumpSpeed : velocity[1] - movement.personGravity * TICK_S;
    let position = addScaled(body.position, velocity, TICK_S);
    const capsule = () => new Capsule(add(position, [0, stepHeight, 0]), height - stepHeight, radius);
    for (const shape of around.near(capsule().bounds)) {
      const contact = capsule().penetration(shape);
      if (!contact) continue;
      position = addScaled(position, contact.normal, contact.depth);
      velocity = addScaled(velocity, contact.normal, -Math.min(0, dot(velocity, contact.normal)));
    }
    position = around.keepInside(position, radius);
    const ground = around.below(add(position, [0, stepHeight, 0]), stepHeight * (body.grounded && !jumps ? 2 : 1));
    const grounded = ground !== null && velocity[1] <= 0 && ground.normal[1] >= movement.walkableNormalY;
    if (grounded) {
      position[1] += stepHeight - ground.distance;
      velocity[1] = 0;
    }
    return { ...body, position, velocity, grounded, rotation: [...input.look, 0] };
  };
}
