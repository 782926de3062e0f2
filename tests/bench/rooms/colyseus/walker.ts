// A person who walks in a circle. A dynamic capsule costs far less than rapier's character controller.

import {
  CoefficientCombineRule,
  ColliderDesc,
  RigidBodyDesc,
  type RigidBody,
  type World,
} from '@dimforge/rapier3d-simd-compat';
import type { Place } from './physics.ts';

/** How often runhost's people, too, choose their way. */
export const THINK_TICKS = 4;
const RADIUS = 0.35;
const HEIGHT = 1.8;
const SPEED = 4.5;
// As in the reference mission, it chases a point that goes round faster than it can walk.
const LURE_RADIUS = 4;
const LURE_RADIANS_PER_S = 1.5;

const vector = { x: 0, y: 0, z: 0 };

export class Walker {
  readonly body: RigidBody;
  readonly #middle: Place;
  yaw = 0;

  constructor(world: World, middle: Place) {
    this.#middle = middle;
    const upright = RigidBodyDesc.dynamic().lockRotations();
    this.body = world.createRigidBody(upright.setTranslation(middle.x, HEIGHT / 2, middle.z));
    // Without friction it keeps its speed between two thoughts.
    const capsule = ColliderDesc.capsule(HEIGHT / 2 - RADIUS, RADIUS).setMass(80);
    world.createCollider(capsule.setFriction(0).setFrictionCombineRule(CoefficientCombineRule.Min), this.body);
  }

  think(seconds: number): void {
    const { x, z } = this.body.translation(vector);
    const east = this.#middle.x + Math.cos(seconds * LURE_RADIANS_PER_S) * LURE_RADIUS - x;
    const south = this.#middle.z + Math.sin(seconds * LURE_RADIANS_PER_S) * LURE_RADIUS - z;
    const scale = SPEED / Math.max(Math.sqrt(east * east + south * south), 0.01);
    const velocity = this.body.linvel(vector);
    velocity.x = east * scale;
    velocity.z = south * scale;
    this.body.setLinvel(velocity, true);
    this.yaw = Math.atan2(-east, -south);
  }
}
