import { TICK_S } from '../clock.js';
import { Capsule } from '../collision/capsule.js';
import type { Shape } from '../collision/shape.js';
import type { Input } from '../input.js';
import {
  add,
  addScaled,
  flat,
  forwardOf,
  length,
  normalize,
  rightOf,
  shorten,
  sub,
  scale,
  withoutPartInto,
} from '../math.js';
import type { Movement, PersonKind } from '../wire.js';
import type { Body, Step } from './body.js';
import type { Surroundings } from './surroundings.js';

const TERMINAL_SPEED = 40;
const WALL_PASSES = 3;

/** The server's walking, but for the shoves of other people: a capsule that floats one step above its feet. */
export function walking(kind: PersonKind, movement: Movement): Step {
  return (body, input, around) => {
    const walker = new Walker(body, kind, movement);
    walker.accelerate(input);
    walker.move(around);
    walker.land(around);
    return { ...walker.body, rotation: [...input.look, 0] };
  };
}

/** One tick of one person. */
class Walker {
  readonly body: Body;
  private readonly radius: number;
  /** The furthest that a tick moves it, which keeps it from passing through a thin wall. */
  private readonly stride: number;
  /** The capsule rests on something that the ray misses, such as the two sides of a crack. */
  private supported = false;

  constructor(
    private readonly from: Body,
    private readonly kind: PersonKind,
    private readonly movement: Movement,
  ) {
    this.body = { ...from };
    this.radius = kind.size[0] / 2;
    this.stride = this.radius * 0.9;
  }

  accelerate({ move, look: [yaw], jump }: Input): void {
    const { body, kind, movement } = this;
    const stick = shorten(addScaled(scale(rightOf(yaw), move[0]), forwardOf(yaw), move[1]), 1);
    const rate = body.grounded ? movement.groundAcceleration : movement.airAcceleration;
    const change = shorten(sub(scale(stick, kind.speed), flat(body.velocity)), rate * TICK_S);
    const [x, , z] = shorten(add(flat(body.velocity), change), this.stride / TICK_S);
    const rise = body.grounded && jump ? kind.jumpSpeed : body.velocity[1] - movement.personGravity * TICK_S;
    body.velocity = [x, Math.max(-TERMINAL_SPEED, rise), z];
    body.grounded &&= !jump;
  }

  move(around: Surroundings): void {
    const { body, from } = this;
    body.position = addScaled(body.position, body.velocity, TICK_S);
    // Things go first and the map last, so that no car squeezes anyone through a wall.
    for (const thing of around.thingsNear(this.capsule().bounds)) this.leave(thing);
    const moved = sub(body.position, from.position);
    body.position = add(add(from.position, [0, moved[1], 0]), shorten(flat(moved), this.stride));
    for (let pass = 0; pass < WALL_PASSES; pass++) {
      if (around.mapNear(this.capsule().bounds).filter((wall) => this.leave(wall)).length === 0) break;
    }
    around.confine(body);
  }

  /** Stands the feet on the ground if they reach it. One that stood before follows the ground down a step. */
  land(around: Surroundings): void {
    const { body, movement } = this;
    const [x, y, z] = body.position;
    const top = Math.max(y, this.from.position[1]) + movement.stepHeight + 0.01;
    const ground = around.below([x, top, z], top - y + (body.grounded ? movement.stepHeight : 0));
    body.grounded = this.supported;
    if (!ground) return;
    const height = top - ground.distance;
    if (ground.normal[1] < movement.walkableNormalY) {
      if (height <= y) return;
      // Too steep: take back the part of the step that went uphill, and slide.
      const downhill = normalize(flat(ground.normal));
      const back = Math.min(((height - y) * ground.normal[1]) / length(flat(ground.normal)), this.radius / 2);
      body.position = addScaled([x, Math.max(y, height - movement.stepHeight / 2), z], downhill, back);
      body.velocity = withoutPartInto(body.velocity, downhill);
      body.velocity[1] = Math.max(body.velocity[1], -5);
    } else if (body.velocity[1] > 0) {
      body.position = [x, Math.max(y, height), z];
    } else {
      [body.position, body.velocity, body.grounded] = [[x, height, z], flat(body.velocity), true];
    }
  }

  /** Pushes the capsule out of `shape`, and says whether they touched. */
  private leave(shape: Shape): boolean {
    const { body, radius } = this;
    const contact = this.capsule().penetration(shape);
    if (!contact || contact.depth < 1e-4) return false;
    const { normal, depth } = contact;
    const sideways = length(flat(normal));
    if (sideways > 0.3) {
      const away = normalize(flat(normal));
      body.position = addScaled(body.position, away, Math.min(depth / sideways, radius));
      body.velocity = withoutPartInto(body.velocity, away);
    } else {
      body.position = add(body.position, [0, normal[1] * Math.min(depth, radius), 0]);
      body.velocity = withoutPartInto(body.velocity, [0, Math.sign(normal[1]), 0]);
      this.supported ||= normal[1] > 0;
    }
    return true;
  }

  private capsule(): Capsule {
    const { stepHeight } = this.movement;
    return new Capsule(add(this.body.position, [0, stepHeight, 0]), this.kind.size[1] - stepHeight, this.radius);
  }
}
