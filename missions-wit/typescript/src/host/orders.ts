// Generated from mission.wit by `npm run bindings`.

import imported from 'runhost:mission/orders@1.0.0';
import * as check from '../check.js';
import { refusal } from '../refusal.js';
import * as wit from './types.js';

export function goTo(person: wit.Entity, place: wit.Vec3): void {
  try {
    return imported.goTo(check.u32(person, 'person'), wit.checkVec3(place));
  } catch (error) {
    throw refusal(error);
  }
}

export function follow(person: wit.Entity, target: wit.Entity): void {
  try {
    return imported.follow(check.u32(person, 'person'), check.u32(target, 'target'));
  } catch (error) {
    throw refusal(error);
  }
}

export function guard(person: wit.Entity, place: wit.Vec3, radius: number): void {
  try {
    return imported.guard(check.u32(person, 'person'), wit.checkVec3(place), check.f32(radius, 'radius'));
  } catch (error) {
    throw refusal(error);
  }
}

export function attack(person: wit.Entity, target: wit.Entity): void {
  try {
    return imported.attack(check.u32(person, 'person'), check.u32(target, 'target'));
  } catch (error) {
    throw refusal(error);
  }
}

export function hunt(person: wit.Entity): void {
  try {
    return imported.hunt(check.u32(person, 'person'));
  } catch (error) {
    throw refusal(error);
  }
}

export function flee(person: wit.Entity, threat: wit.Entity, distance: number): void {
  try {
    return imported.flee(check.u32(person, 'person'), check.u32(threat, 'threat'), check.f32(distance, 'distance'));
  } catch (error) {
    throw refusal(error);
  }
}

export function getIn(person: wit.Entity, car: wit.Entity, drive: boolean): void {
  try {
    return imported.getIn(check.u32(person, 'person'), check.u32(car, 'car'), check.bool(drive, 'drive'));
  } catch (error) {
    throw refusal(error);
  }
}

export function driveTo(person: wit.Entity, place: wit.Vec3, speed: number): void {
  try {
    return imported.driveTo(check.u32(person, 'person'), wit.checkVec3(place), check.f32(speed, 'speed'));
  } catch (error) {
    throw refusal(error);
  }
}

export function stop(person: wit.Entity): void {
  try {
    return imported.stop(check.u32(person, 'person'));
  } catch (error) {
    throw refusal(error);
  }
}

export function patrol(person: wit.Entity, places: wit.Vec3[], pauseSeconds: number, looped: boolean): void {
  try {
    return imported.patrol(
      check.u32(person, 'person'),
      check.list(places, 'places', (each) => wit.checkVec3(each)),
      check.f32(pauseSeconds, 'pause-seconds'),
      check.bool(looped, 'looped'),
    );
  } catch (error) {
    throw refusal(error);
  }
}

export function face(person: wit.Entity, place: wit.Vec3): void {
  try {
    return imported.face(check.u32(person, 'person'), wit.checkVec3(place));
  } catch (error) {
    throw refusal(error);
  }
}

export function setPace(person: wit.Entity, speed: number | undefined): void {
  try {
    return imported.setPace(check.u32(person, 'person'), speed == null ? null : check.f32(speed, 'speed'));
  } catch (error) {
    throw refusal(error);
  }
}

export function pathLength(kind: string, start: wit.Vec3, end: wit.Vec3): number | undefined {
  try {
    return imported.pathLength(check.string(kind, 'kind'), wit.checkVec3(start), wit.checkVec3(end)) ?? undefined;
  } catch (error) {
    throw refusal(error);
  }
}
