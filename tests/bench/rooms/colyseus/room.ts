// The reference room, as a Colyseus room.

import { Room, type Client } from '@colyseus/core';
import type { RigidBody } from '@dimforge/rapier3d-simd-compat';
import { PLAYERS_PER_ROOM, STATES_PER_S, TICKS_PER_S } from '../pace.ts';
import { Car } from './car.ts';
import { CRATES, createCrate, createWorld, DT, SPAWNS, step, WALKERS } from './physics.ts';
import {
  Controls,
  Pose,
  State,
  STEPS_PER_AXIS,
  STEPS_PER_METRE,
  STEPS_PER_QUATERNION_UNIT,
  STEPS_PER_TURN,
  UprightPose,
} from './state.ts';
import { THINK_TICKS, Walker } from './walker.ts';

const TICKS_PER_STATE = TICKS_PER_S / STATES_PER_S;

export const openRooms = new Set<ReferenceRoom>();

export class ReferenceRoom extends Room<{ state: State; input: Controls }> {
  override maxClients = PLAYERS_PER_ROOM;
  override state = new State();
  ticks = 0;

  // With no buffer, Colyseus decodes each input in place and doesn't clone it.
  readonly #inputs = this.defineInput(Controls, { bufferMaxSize: 0 });
  readonly #world = createWorld();
  readonly #crates = CRATES.map((place) => ({ body: createCrate(this.#world, place), pose: new Pose() }));
  readonly #people = WALKERS.map((place) => ({ walker: new Walker(this.#world, place), pose: new UprightPose() }));
  readonly #drivers: { car: Car; pose: Pose; input: { readonly latest: Controls | undefined } }[] = [];

  override onCreate(): void {
    this.state.crates.push(...this.#crates.map(({ pose }) => pose));
    this.state.people.push(...this.#people.map(({ pose }) => pose));
    this.setFixedTimestep(() => this.#tick(), TICKS_PER_S);
    // The timer behind `patchRate` never makes up for lost time, and sheds states long before the core is full.
    // The fixed timestep does, so states are sent from there.
    this.patchRate = null;
    openRooms.add(this);
  }

  override onJoin({ sessionId }: Client): void {
    const spawn = SPAWNS[this.#drivers.length];
    if (!spawn) throw new Error('every car has been taken');
    const pose = new Pose();
    this.state.cars.set(sessionId, pose);
    this.#drivers.push({ car: new Car(this.#world, spawn), pose, input: this.#inputs.get(sessionId) });
  }

  override onDispose(): void {
    openRooms.delete(this);
    this.#world.free();
  }

  #tick(): void {
    // Play starts with the first input. A Node whose core is full is very slow to accept the last rooms' players.
    if (this.ticks === 0 && !this.#drivers.some(({ input }) => input.latest?.throttle)) return;
    for (const { car, input } of this.#drivers) {
      const controls = input.latest;
      car.drive((controls?.steer ?? 0) / STEPS_PER_AXIS, (controls?.throttle ?? 0) / STEPS_PER_AXIS);
    }
    if (this.ticks % THINK_TICKS === 0) for (const { walker } of this.#people) walker.think(this.ticks * DT);
    step(this.#world);
    if (++this.ticks % TICKS_PER_STATE === 0) this.#sendState();
  }

  #sendState(): void {
    for (const { car, pose } of this.#drivers) copyPose(car.body, pose);
    for (const { body, pose } of this.#crates) if (!body.isSleeping()) copyPose(body, pose);
    for (const { walker, pose } of this.#people) {
      copyPosition(walker.body, pose);
      pose.yaw = Math.round((walker.yaw / (2 * Math.PI)) * STEPS_PER_TURN) & (STEPS_PER_TURN - 1);
    }
    this.broadcastPatch();
  }
}

const vector = { x: 0, y: 0, z: 0 };
const quaternion = { x: 0, y: 0, z: 0, w: 1 };
/** `| 0` turns -0 into 0, which keeps V8 on small integers. */
const quantise = (value: number, steps: number) => Math.round(value * steps) | 0;

function copyPosition(body: RigidBody, pose: Pose | UprightPose): void {
  const { x, y, z } = body.translation(vector);
  pose.x = quantise(x, STEPS_PER_METRE);
  pose.y = quantise(y, STEPS_PER_METRE);
  pose.z = quantise(z, STEPS_PER_METRE);
}

function copyPose(body: RigidBody, pose: Pose): void {
  copyPosition(body, pose);
  const { x, y, z, w } = body.rotation(quaternion);
  pose.qx = quantise(x, STEPS_PER_QUATERNION_UNIT);
  pose.qy = quantise(y, STEPS_PER_QUATERNION_UNIT);
  pose.qz = quantise(z, STEPS_PER_QUATERNION_UNIT);
  pose.qw = quantise(w, STEPS_PER_QUATERNION_UNIT);
}
