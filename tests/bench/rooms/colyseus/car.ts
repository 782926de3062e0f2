// runhost's default car, as host/world/src/car.rs builds it and drives it forwards.

import {
  ColliderDesc,
  RigidBodyDesc,
  type DynamicRayCastVehicleController,
  type RigidBody,
  type World,
} from '@dimforge/rapier3d-simd-compat';
import { DT, GRAVITY, type Place } from './physics.ts';

const HALF = { x: 0.95, y: 0.55, z: 2.1 };
const MASS = 1200;
const TOP_SPEED = 28;
const ACCELERATION = 9;
const FULL_LOCK = 0.6;
const STEER_RATE = 5;
const GRIP = 13;
const WHEELBASE = HALF.z * 2 * 0.62;
const RIDE_HEIGHT = 0.35;
const STIFFNESS = 30;
const DAMPING = 3.2;
const WHEEL_RADIUS = 0.25;
const HUB_INSET = 0.2;

const clamp = (value: number, most: number) => Math.max(-most, Math.min(most, value));

export class Car {
  readonly body: RigidBody;
  readonly #vehicle: DynamicRayCastVehicleController;
  #steer = 0;

  constructor(world: World, { x, z }: Place) {
    const chassis = RigidBodyDesc.dynamic().setTranslation(x, RIDE_HEIGHT + HALF.y, z);
    this.body = world.createRigidBody(chassis.setAngularDamping(0.5));
    const about = (a: number, b: number) => ((a * a + b * b) * MASS) / 3;
    const inertia = { x: about(HALF.y, HALF.z), y: about(HALF.x, HALF.z), z: about(HALF.x, HALF.y) };
    const shape = ColliderDesc.cuboid(HALF.x, HALF.y, HALF.z).setFriction(0.1).setRestitution(0.1);
    shape.setMassProperties(MASS, { x: 0, y: -HALF.y, z: 0 }, inertia, { x: 0, y: 0, z: 0, w: 1 });
    world.createCollider(shape, this.body);

    this.#vehicle = world.createVehicleController(this.body);
    this.#vehicle.setIndexForwardAxis = 2;
    for (const end of [-1, 1]) for (const side of [-1, 1]) this.#addWheel(side, end);
  }

  #addWheel(side: number, end: number): void {
    const vehicle = this.#vehicle;
    const wheel = vehicle.numWheels();
    const hub = { x: side * HALF.x * 0.9, y: HUB_INSET - HALF.y, z: (end * WHEELBASE) / 2 };
    const rest = RIDE_HEIGHT + HUB_INSET + GRAVITY / (4 * STIFFNESS) - WHEEL_RADIUS;
    vehicle.addWheel(hub, { x: 0, y: -1, z: 0 }, { x: 1, y: 0, z: 0 }, rest, WHEEL_RADIUS);
    vehicle.setWheelSuspensionStiffness(wheel, STIFFNESS);
    vehicle.setWheelSuspensionCompression(wheel, DAMPING);
    vehicle.setWheelSuspensionRelaxation(wheel, DAMPING);
    vehicle.setWheelMaxSuspensionTravel(wheel, 0.5);
    vehicle.setWheelMaxSuspensionForce(wheel, MASS * 25);
    vehicle.setWheelFrictionSlip(wheel, (GRIP * 2) / GRAVITY);
  }

  /** `steer` is from -1 (left) to 1, and `throttle` asks for a share of the top speed. */
  drive(steer: number, throttle: number): void {
    const vehicle = this.#vehicle;
    this.#steer += clamp(steer - this.#steer, STEER_RATE * DT);
    // A car faces -z.
    const speed = -vehicle.currentVehicleSpeed();
    const lock = Math.min(FULL_LOCK, Math.atan((GRIP * WHEELBASE) / Math.max(speed * speed, 0.01)));
    vehicle.setWheelSteering(0, -this.#steer * lock);
    vehicle.setWheelSteering(1, -this.#steer * lock);
    const share = throttle > 0 ? Math.max(speed, 0) / (TOP_SPEED * throttle) : 1;
    const force = (ACCELERATION * Math.max(1 - share * share, -0.5) * MASS) / 4;
    for (let wheel = 0; wheel < 4; wheel++) vehicle.setWheelEngineForce(wheel, force);
    vehicle.updateVehicle(DT);
  }
}
