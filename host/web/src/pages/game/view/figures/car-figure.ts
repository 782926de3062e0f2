import * as THREE from 'three';
import type { CarKind, Movement } from '../../../../client/index.js';
import { clamp } from '../../../../client/math.js';
import { shine } from './car-lights.js';
import { bodyShape, glassShape, wheelShape } from './car-shapes.js';
import { Paint, type Direction, type Figure } from './figure.js';
import { Part } from './shape.js';
import { Wheels } from './wheels.js';

const { damp } = THREE.MathUtils;

/** Slowing down by more than this many metres a second squared is braking, and not coasting. */
const BRAKING = 6;
const MOST_LEAN = 0.05;
export const WRECK_BRIGHTNESS = 0.1;

/** The built-in car, whose wheels roll and steer, and whose body leans and lights up. */
export class CarFigure implements Figure {
  readonly root = new THREE.Group();
  readonly paint = new Paint();
  private readonly body: Part;
  private readonly wheels: Wheels;
  private readonly ground: number;
  /** A speed that trails the real one, which smooths the jumps between states away. */
  private laggingSpeed = 0;

  constructor(
    private readonly kind: CarKind,
    movement: Movement,
  ) {
    const { size } = kind;
    const [width, height, length] = size;
    const radius = Math.max(movement.rideHeight * 1.1, height * 0.27);
    const wheelbase = length * movement.wheelbaseShare;
    this.ground = height / 2 + movement.rideHeight;
    const chassis = { size, wheelRadius: radius, wheelbase, axleY: radius - this.ground };
    const wheels = [-1, 1].flatMap((end) =>
      [-1, 1].map((side) => {
        const node = new Part(wheelShape(), [side * (width / 2 - 0.08), chassis.axleY, (end * wheelbase) / 2]);
        node.scale.set(Math.min(radius, 0.42), radius, radius);
        return { node, radius, steers: end < 0 };
      }),
    );
    this.wheels = new Wheels(wheels, wheelbase);
    this.body = new Part(bodyShape(chassis)).add(new Part(glassShape(chassis)));
    this.root.add(this.body, ...wheels.map(({ node }) => node));
  }

  act(direction: Direction): void {
    const { entity, seconds } = direction;
    const { paint, wheels, body } = this;
    wheels.turn(entity, seconds);
    const lag = 5;
    this.laggingSpeed = damp(this.laggingSpeed, wheels.speed, lag, seconds);
    const acceleration = (wheels.speed - this.laggingSpeed) * lag;
    body.rotation.x = damp(body.rotation.x, clamp(acceleration * 0.002, -MOST_LEAN / 2, MOST_LEAN / 2), 8, seconds);
    body.rotation.z = clamp(-wheels.steering * Math.abs(wheels.speed) * 0.012, -MOST_LEAN, MOST_LEAN);

    const brakes = acceleration * Math.sign(wheels.speed) < -BRAKING;
    paint.second.set(paint.main.r + paint.main.g + paint.main.b > 2 ? '#d8402f' : '#f4f4f4');
    paint.third.set(brakes ? '#ff4a3a' : '#a8120e');
    paint.brightness = entity.health === 0 ? WRECK_BRIGHTNESS : 1;
    shine(this.root, this.kind.size, this.ground, direction);
  }
}
