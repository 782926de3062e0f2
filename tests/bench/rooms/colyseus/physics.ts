// The map of tests/missions/reference/slab.blockout, in rapier's SIMD build with its default solver settings.

import { ColliderDesc, RigidBodyDesc, World, type RigidBody } from '@dimforge/rapier3d-simd-compat';
import { TICKS_PER_S } from '../pace.ts';

export const DT = 1 / TICKS_PER_S;
export const GRAVITY = 9.81;

export interface Place {
  x: number;
  z: number;
}

const row = (count: number, x: number, z: number, step: number): Place[] =>
  Array.from({ length: count }, (_, index) => ({ x: x + index * step, z }));

const BOXES = [30, -62].flatMap((z) => [0, 1, 2, 3, 4].flatMap((index) => row(20, -76, z + index * 8, 8)));
export const CRATES = row(32, -62, 20, 4);
export const WALKERS = row(16, -60, -20, 8);
export const SPAWNS = row(8, -77, 0, 20);

export function createWorld(): World {
  const world = new World({ x: 0, y: -GRAVITY, z: 0 });
  world.timestep = DT;
  world.createCollider(ColliderDesc.cuboid(100, 0.5, 100).setTranslation(0, -0.5, 0));
  for (const { x, z } of BOXES) world.createCollider(ColliderDesc.cuboid(1.5, 1.5, 1.5).setTranslation(x, 1.5, z));
  return world;
}

export function createCrate(world: World, { x, z }: Place): RigidBody {
  const body = world.createRigidBody(RigidBodyDesc.dynamic().setTranslation(x, 0.5, z));
  world.createCollider(ColliderDesc.cuboid(0.5, 0.5, 0.5).setMass(25).setFriction(0.6), body);
  return body;
}

/** `World.step`, without its walk over every body and collider in search of torn soft bodies: there are none. */
export function step(world: World): void {
  world.physicsPipeline.step(
    world.gravity,
    world.integrationParameters,
    world.islands,
    world.broadPhase,
    world.narrowPhase,
    world.bodies,
    world.colliders,
    world.softBodies,
    world.impulseJoints,
    world.multibodyJoints,
    world.ccdSolver,
  );
}
