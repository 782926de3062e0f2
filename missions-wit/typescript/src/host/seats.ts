// Generated from mission.wit by `npm run bindings`.

import imported from 'runhost:mission/seats@1.0.0';
import * as check from '../check.js';
import { refusal } from '../refusal.js';
import * as wit from './types.js';

export function count(): number {
  return imported.count();
}

export function presenceOf(seat: wit.Seat): wit.Presence {
  try {
    return imported.presenceOf(check.u32(seat, 'seat'));
  } catch (error) {
    throw refusal(error);
  }
}

export function teamOf(seat: wit.Seat): wit.Team {
  try {
    return imported.teamOf(check.u32(seat, 'seat'));
  } catch (error) {
    throw refusal(error);
  }
}

export function nameOf(seat: wit.Seat): string {
  try {
    return imported.nameOf(check.u32(seat, 'seat'));
  } catch (error) {
    throw refusal(error);
  }
}

export function dataOf(seat: wit.Seat): string {
  try {
    return imported.dataOf(check.u32(seat, 'seat'));
  } catch (error) {
    throw refusal(error);
  }
}

export function isBot(seat: wit.Seat): boolean {
  try {
    return imported.isBot(check.u32(seat, 'seat'));
  } catch (error) {
    throw refusal(error);
  }
}

export function pawnOf(seat: wit.Seat): wit.Entity | undefined {
  return imported.pawnOf(check.u32(seat, 'seat')) ?? undefined;
}

export function seatOf(pawn: wit.Entity): wit.Seat | undefined {
  return imported.seatOf(check.u32(pawn, 'pawn')) ?? undefined;
}

export function setSpawn(seat: wit.Seat, pose: wit.Pose): void {
  try {
    return imported.setSpawn(check.u32(seat, 'seat'), wit.checkPose(pose));
  } catch (error) {
    throw refusal(error);
  }
}

export function setPawnKind(seat: wit.Seat, kind: string): void {
  try {
    return imported.setPawnKind(check.u32(seat, 'seat'), check.string(kind, 'kind'));
  } catch (error) {
    throw refusal(error);
  }
}

export function respawn(seat: wit.Seat, afterSeconds: number): void {
  try {
    return imported.respawn(check.u32(seat, 'seat'), check.f32(afterSeconds, 'after-seconds'));
  } catch (error) {
    throw refusal(error);
  }
}

export function excuse(seat: wit.Seat, excused: boolean): void {
  try {
    return imported.excuse(check.u32(seat, 'seat'), check.bool(excused, 'excused'));
  } catch (error) {
    throw refusal(error);
  }
}

export function setSeatScore(seat: wit.Seat, name: string, value: number): void {
  try {
    return imported.setSeatScore(check.u32(seat, 'seat'), check.string(name, 'name'), check.f64(value, 'value'));
  } catch (error) {
    throw refusal(error);
  }
}

export function playFor(seat: wit.Seat, team: wit.Team): void {
  try {
    return imported.playFor(check.u32(seat, 'seat'), check.u32(team, 'team'));
  } catch (error) {
    throw refusal(error);
  }
}

export function rosterTeamOf(seat: wit.Seat): wit.Team {
  try {
    return imported.rosterTeamOf(check.u32(seat, 'seat'));
  } catch (error) {
    throw refusal(error);
  }
}

export function setPlace(seat: wit.Seat, place: number | undefined): void {
  try {
    return imported.setPlace(check.u32(seat, 'seat'), place == null ? null : check.u32(place, 'place'));
  } catch (error) {
    throw refusal(error);
  }
}

export function saveOf(seat: wit.Seat): string {
  try {
    return imported.saveOf(check.u32(seat, 'seat'));
  } catch (error) {
    throw refusal(error);
  }
}

export function setSave(seat: wit.Seat, json: string): void {
  try {
    return imported.setSave(check.u32(seat, 'seat'), check.string(json, 'json'));
  } catch (error) {
    throw refusal(error);
  }
}
