// Generated from mission.wit by `npm run bindings`.

import imported from 'runhost:mission/senses@1.0.0';
import * as check from '../check.js';
import { refusal } from '../refusal.js';
import * as wit from './types.js';

export function sightings(): wit.Sighting[] {
  return imported.sightings();
}

export function noises(): wit.Noise[] {
  return imported.noises();
}

export function seenBy(watcher: wit.Entity): wit.Entity[] {
  return imported.seenBy(check.u32(watcher, 'watcher'));
}

export function makeNoise(position: wit.Vec3, radius: number, by: wit.Entity | undefined): void {
  try {
    return imported.makeNoise(
      wit.checkVec3(position),
      check.f32(radius, 'radius'),
      by == null ? null : check.u32(by, 'by'),
    );
  } catch (error) {
    throw refusal(error);
  }
}
