// Generated from mission.wit by `npm run bindings`.

import imported from 'runhost:mission/verbs@1.0.0';
import * as check from '../check.js';
import { refusal } from '../refusal.js';
import * as wit from './types.js';

export function abilityUses(): wit.AbilityUse[] {
  return imported.abilityUses();
}

export function allowAbility(pawn: wit.Entity, name: string, allowed: boolean): void {
  try {
    return imported.allowAbility(check.u32(pawn, 'pawn'), check.string(name, 'name'), check.bool(allowed, 'allowed'));
  } catch (error) {
    throw refusal(error);
  }
}

export function steeringOf(seat: wit.Seat): wit.Steering | undefined {
  return imported.steeringOf(check.u32(seat, 'seat')) ?? undefined;
}

export function setUse(entity: wit.Entity, users: wit.Audience[], reach: number, holdSeconds: number): void {
  try {
    return imported.setUse(
      check.u32(entity, 'entity'),
      check.list(users, 'users', (each) => wit.checkAudience(each)),
      check.f32(reach, 'reach'),
      check.f32(holdSeconds, 'hold-seconds'),
    );
  } catch (error) {
    throw refusal(error);
  }
}

export function holdersOf(entity: wit.Entity): wit.Seat[] {
  return imported.holdersOf(check.u32(entity, 'entity'));
}
