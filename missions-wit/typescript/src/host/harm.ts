// Generated from mission.wit by `npm run bindings`.

import imported from 'runhost:mission/harm@1.0.0';
import * as check from '../check.js';
import { refusal } from '../refusal.js';
import * as wit from './types.js';

export function giveWeapon(person: wit.Entity, weapon: string): void {
  try {
    return imported.giveWeapon(check.u32(person, 'person'), check.string(weapon, 'weapon'));
  } catch (error) {
    throw refusal(error);
  }
}

export function takeWeapon(person: wit.Entity, weapon: string): void {
  try {
    return imported.takeWeapon(check.u32(person, 'person'), check.string(weapon, 'weapon'));
  } catch (error) {
    throw refusal(error);
  }
}

export function selectWeapon(person: wit.Entity, weapon: string): void {
  try {
    return imported.selectWeapon(check.u32(person, 'person'), check.string(weapon, 'weapon'));
  } catch (error) {
    throw refusal(error);
  }
}

export function setAmmo(person: wit.Entity, weapon: string, loaded: number, spare: number | undefined): void {
  try {
    return imported.setAmmo(
      check.u32(person, 'person'),
      check.string(weapon, 'weapon'),
      check.u32(loaded, 'loaded'),
      spare == null ? null : check.u32(spare, 'spare'),
    );
  } catch (error) {
    throw refusal(error);
  }
}

export function weaponsOf(person: wit.Entity): wit.CarriedWeapon[] {
  return imported.weaponsOf(check.u32(person, 'person'));
}

export function shoot(
  weapon: string,
  start: wit.Vec3,
  direction: wit.Vec3,
  source: wit.Entity | undefined,
  by: wit.Entity | undefined,
): wit.Entity | undefined {
  try {
    return (
      imported.shoot(
        check.string(weapon, 'weapon'),
        wit.checkVec3(start),
        wit.checkVec3(direction),
        source == null ? null : check.u32(source, 'source'),
        by == null ? null : check.u32(by, 'by'),
      ) ?? undefined
    );
  } catch (error) {
    throw refusal(error);
  }
}

export function explode(position: wit.Vec3, blast: wit.Blast, by: wit.Entity | undefined): void {
  try {
    return imported.explode(wit.checkVec3(position), wit.checkBlast(blast), by == null ? null : check.u32(by, 'by'));
  } catch (error) {
    throw refusal(error);
  }
}

export function hurt(entity: wit.Entity, amount: number, by: wit.Entity | undefined): void {
  try {
    return imported.hurt(
      check.u32(entity, 'entity'),
      check.f32(amount, 'amount'),
      by == null ? null : check.u32(by, 'by'),
    );
  } catch (error) {
    throw refusal(error);
  }
}

export function shoverOf(entity: wit.Entity): wit.Entity | undefined {
  return imported.shoverOf(check.u32(entity, 'entity')) ?? undefined;
}

export function allowHarm(attacker: wit.Side, target: wit.Side, allowed: boolean): void {
  try {
    return imported.allowHarm(wit.checkSide(attacker), wit.checkSide(target), check.bool(allowed, 'allowed'));
  } catch (error) {
    throw refusal(error);
  }
}

export function shots(): wit.Shot[] {
  return imported.shots();
}

export function wounds(): wit.Wound[] {
  return imported.wounds();
}
