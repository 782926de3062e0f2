// Generated from mission.wit by `npm run bindings`.

import imported from 'runhost:mission/entities@1.0.0';
import * as check from '../check.js';
import { refusal } from '../refusal.js';
import * as wit from './types.js';

export function spawnPerson(kind: string, pose: wit.Pose): wit.Entity {
  try {
    return imported.spawnPerson(check.string(kind, 'kind'), wit.checkPose(pose));
  } catch (error) {
    throw refusal(error);
  }
}

export function spawnCar(kind: string, pose: wit.Pose): wit.Entity {
  try {
    return imported.spawnCar(check.string(kind, 'kind'), wit.checkPose(pose));
  } catch (error) {
    throw refusal(error);
  }
}

export function spawnProp(kind: string, pose: wit.Pose): wit.Entity {
  try {
    return imported.spawnProp(check.string(kind, 'kind'), wit.checkPose(pose));
  } catch (error) {
    throw refusal(error);
  }
}

export function remove(entity: wit.Entity): void {
  try {
    return imported.remove(check.u32(entity, 'entity'));
  } catch (error) {
    throw refusal(error);
  }
}

export function kindOf(entity: wit.Entity): string | undefined {
  return imported.kindOf(check.u32(entity, 'entity')) ?? undefined;
}

export function poseOf(entity: wit.Entity): wit.Pose | undefined {
  return imported.poseOf(check.u32(entity, 'entity')) ?? undefined;
}

export function velocityOf(entity: wit.Entity): wit.Vec3 | undefined {
  return imported.velocityOf(check.u32(entity, 'entity')) ?? undefined;
}

export function healthOf(entity: wit.Entity): number | undefined {
  return imported.healthOf(check.u32(entity, 'entity')) ?? undefined;
}

export function parentOf(entity: wit.Entity): wit.Entity | undefined {
  return imported.parentOf(check.u32(entity, 'entity')) ?? undefined;
}

export function driverOf(car: wit.Entity): wit.Entity | undefined {
  return imported.driverOf(check.u32(car, 'car')) ?? undefined;
}

export function place(entity: wit.Entity, pose: wit.Pose): void {
  try {
    return imported.place(check.u32(entity, 'entity'), wit.checkPose(pose));
  } catch (error) {
    throw refusal(error);
  }
}

export function push(entity: wit.Entity, velocity: wit.Vec3): void {
  try {
    return imported.push(check.u32(entity, 'entity'), wit.checkVec3(velocity));
  } catch (error) {
    throw refusal(error);
  }
}

export function damage(entity: wit.Entity, amount: number): void {
  try {
    return imported.damage(check.u32(entity, 'entity'), check.f32(amount, 'amount'));
  } catch (error) {
    throw refusal(error);
  }
}

export function heal(entity: wit.Entity, amount: number): void {
  try {
    return imported.heal(check.u32(entity, 'entity'), check.f32(amount, 'amount'));
  } catch (error) {
    throw refusal(error);
  }
}

export function setFullHealth(entity: wit.Entity, health: number): void {
  try {
    return imported.setFullHealth(check.u32(entity, 'entity'), check.f32(health, 'health'));
  } catch (error) {
    throw refusal(error);
  }
}

export function setSide(entity: wit.Entity, side: wit.Side): void {
  try {
    return imported.setSide(check.u32(entity, 'entity'), wit.checkSide(side));
  } catch (error) {
    throw refusal(error);
  }
}

export function setWeapon(person: wit.Entity, weapon: string | undefined): void {
  try {
    return imported.setWeapon(check.u32(person, 'person'), weapon == null ? null : check.string(weapon, 'weapon'));
  } catch (error) {
    throw refusal(error);
  }
}

export function setLabel(entity: wit.Entity, label: string | undefined): void {
  try {
    return imported.setLabel(check.u32(entity, 'entity'), label == null ? null : check.string(label, 'label'));
  } catch (error) {
    throw refusal(error);
  }
}

export function setUsable(entity: wit.Entity, prompt: string | undefined): void {
  try {
    return imported.setUsable(check.u32(entity, 'entity'), prompt == null ? null : check.string(prompt, 'prompt'));
  } catch (error) {
    throw refusal(error);
  }
}

export function setPickup(prop: wit.Entity, pickup: boolean): void {
  try {
    return imported.setPickup(check.u32(prop, 'prop'), check.bool(pickup, 'pickup'));
  } catch (error) {
    throw refusal(error);
  }
}

export function attach(prop: wit.Entity, carrier: wit.Entity): void {
  try {
    return imported.attach(check.u32(prop, 'prop'), check.u32(carrier, 'carrier'));
  } catch (error) {
    throw refusal(error);
  }
}

export function detach(prop: wit.Entity): void {
  try {
    return imported.detach(check.u32(prop, 'prop'));
  } catch (error) {
    throw refusal(error);
  }
}

export function board(person: wit.Entity, car: wit.Entity, drive: boolean): void {
  try {
    return imported.board(check.u32(person, 'person'), check.u32(car, 'car'), check.bool(drive, 'drive'));
  } catch (error) {
    throw refusal(error);
  }
}

export function alight(person: wit.Entity): void {
  try {
    return imported.alight(check.u32(person, 'person'));
  } catch (error) {
    throw refusal(error);
  }
}

export function lockCar(car: wit.Entity, locked: boolean): void {
  try {
    return imported.lockCar(check.u32(car, 'car'), check.bool(locked, 'locked'));
  } catch (error) {
    throw refusal(error);
  }
}
