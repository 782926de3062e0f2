// Generated from mission.wit by `npm run bindings`.

import imported from 'runhost:mission/level@1.0.0';
import * as check from '../check.js';
import { refusal } from '../refusal.js';
import * as wit from './types.js';

export function mapName(): string {
  return imported.mapName();
}

export function switchMap(name: string): void {
  try {
    return imported.switchMap(check.string(name, 'name'));
  } catch (error) {
    throw refusal(error);
  }
}

export function switchFailure(): string | undefined {
  return imported.switchFailure() ?? undefined;
}

export function markers(name: string): wit.Pose[] {
  try {
    return imported.markers(check.string(name, 'name'));
  } catch (error) {
    throw refusal(error);
  }
}

export function route(name: string): wit.Vec3[] {
  try {
    return imported.route(check.string(name, 'name'));
  } catch (error) {
    throw refusal(error);
  }
}

export function zonePose(name: string): wit.Pose {
  try {
    return imported.zonePose(check.string(name, 'name'));
  } catch (error) {
    throw refusal(error);
  }
}

export function zoneSize(name: string): wit.Vec3 {
  try {
    return imported.zoneSize(check.string(name, 'name'));
  } catch (error) {
    throw refusal(error);
  }
}

export function inZone(name: string): wit.Entity[] {
  try {
    return imported.inZone(check.string(name, 'name'));
  } catch (error) {
    throw refusal(error);
  }
}

export function movePart(name: string, offset: wit.Vec3, seconds: number): void {
  try {
    return imported.movePart(check.string(name, 'name'), wit.checkVec3(offset), check.f32(seconds, 'seconds'));
  } catch (error) {
    throw refusal(error);
  }
}

export function showPart(name: string, visible: boolean): void {
  try {
    return imported.showPart(check.string(name, 'name'), check.bool(visible, 'visible'));
  } catch (error) {
    throw refusal(error);
  }
}

export function blockPart(name: string, solid: boolean): void {
  try {
    return imported.blockPart(check.string(name, 'name'), check.bool(solid, 'solid'));
  } catch (error) {
    throw refusal(error);
  }
}

export function castRay(start: wit.Vec3, end: wit.Vec3, ignore: wit.Entity | undefined): wit.RayHit | undefined {
  try {
    return (
      imported.castRay(wit.checkVec3(start), wit.checkVec3(end), ignore == null ? null : check.u32(ignore, 'ignore')) ??
      undefined
    );
  } catch (error) {
    throw refusal(error);
  }
}
