// Generated from mission.wit by `npm run bindings`.

import imported from 'runhost:mission/bodies@1.0.0';
import * as check from '../check.js';
import { refusal } from '../refusal.js';
import * as wit from './types.js';

export function propertyOf(entity: wit.Entity, name: string): number {
  try {
    return imported.propertyOf(check.u32(entity, 'entity'), check.string(name, 'name'));
  } catch (error) {
    throw refusal(error);
  }
}

export function setProperty(entity: wit.Entity, name: string, value: number | undefined): void {
  try {
    return imported.setProperty(
      check.u32(entity, 'entity'),
      check.string(name, 'name'),
      value == null ? null : check.f32(value, 'value'),
    );
  } catch (error) {
    throw refusal(error);
  }
}

export function setDisguise(person: wit.Entity, kind: string | undefined): void {
  try {
    return imported.setDisguise(check.u32(person, 'person'), kind == null ? null : check.string(kind, 'kind'));
  } catch (error) {
    throw refusal(error);
  }
}

export function rotationOf(entity: wit.Entity): wit.Quat | undefined {
  return imported.rotationOf(check.u32(entity, 'entity')) ?? undefined;
}

export function setRotation(entity: wit.Entity, rotation: wit.Quat): void {
  try {
    return imported.setRotation(check.u32(entity, 'entity'), wit.checkQuat(rotation));
  } catch (error) {
    throw refusal(error);
  }
}

export function spinOf(entity: wit.Entity): wit.Vec3 | undefined {
  return imported.spinOf(check.u32(entity, 'entity')) ?? undefined;
}

export function setSpin(entity: wit.Entity, spin: wit.Vec3): void {
  try {
    return imported.setSpin(check.u32(entity, 'entity'), wit.checkVec3(spin));
  } catch (error) {
    throw refusal(error);
  }
}

export function setVelocity(entity: wit.Entity, velocity: wit.Vec3): void {
  try {
    return imported.setVelocity(check.u32(entity, 'entity'), wit.checkVec3(velocity));
  } catch (error) {
    throw refusal(error);
  }
}

export function applyImpulse(
  entity: wit.Entity,
  impulse: wit.Vec3,
  at: wit.Vec3 | undefined,
  by: wit.Entity | undefined,
): void {
  try {
    return imported.applyImpulse(
      check.u32(entity, 'entity'),
      wit.checkVec3(impulse),
      at == null ? null : wit.checkVec3(at),
      by == null ? null : check.u32(by, 'by'),
    );
  } catch (error) {
    throw refusal(error);
  }
}

export function placeProps(props: Uint32Array, poses: Float32Array): void {
  try {
    return imported.placeProps(props, poses);
  } catch (error) {
    throw refusal(error);
  }
}

export function attachAt(prop: wit.Entity, carrier: wit.Entity, offset: wit.Vec3, rotation: wit.Quat): void {
  try {
    return imported.attachAt(
      check.u32(prop, 'prop'),
      check.u32(carrier, 'carrier'),
      wit.checkVec3(offset),
      wit.checkQuat(rotation),
    );
  } catch (error) {
    throw refusal(error);
  }
}

export function touches(): wit.Touch[] {
  return imported.touches();
}
