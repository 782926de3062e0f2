// Generated from mission.wit by `npm run bindings`.

import imported from 'runhost:mission/run@1.0.0';
import * as check from '../check.js';
import { refusal } from '../refusal.js';
import * as wit from './types.js';

export function params(): string {
  return imported.params();
}

export function ticks(): number {
  return imported.ticks();
}

export function random(): bigint {
  return imported.random();
}

export function log(line: string): void {
  return imported.log(check.string(line, 'line'));
}

export function explainTrap(message: string): void {
  return imported.explainTrap(check.string(message, 'message'));
}

export function round(): number {
  return imported.round();
}

export function attempt(): number {
  return imported.attempt();
}

export function endRound(verdict: wit.Verdict): void {
  try {
    return imported.endRound(wit.checkVerdict(verdict));
  } catch (error) {
    throw refusal(error);
  }
}

export function lastVerdict(): wit.Verdict | undefined {
  return imported.lastVerdict() ?? undefined;
}

export function setRoundLimit(seconds: number, hasteSeconds: number): void {
  try {
    return imported.setRoundLimit(check.f32(seconds, 'seconds'), check.f32(hasteSeconds, 'haste-seconds'));
  } catch (error) {
    throw refusal(error);
  }
}

export function roundSecondsLeft(): number | undefined {
  return imported.roundSecondsLeft() ?? undefined;
}

export function haste(): boolean {
  return imported.haste();
}

export function saveCheckpoint(bytes: Uint8Array): void {
  try {
    return imported.saveCheckpoint(bytes);
  } catch (error) {
    throw refusal(error);
  }
}

export function teams(): wit.Team[] {
  return imported.teams();
}

export function teamName(team: wit.Team): string {
  try {
    return imported.teamName(check.u32(team, 'team'));
  } catch (error) {
    throw refusal(error);
  }
}

export function setScore(name: string, value: number): void {
  try {
    return imported.setScore(check.string(name, 'name'), check.f64(value, 'value'));
  } catch (error) {
    throw refusal(error);
  }
}

export function setTeamScore(team: wit.Team, name: string, value: number): void {
  try {
    return imported.setTeamScore(check.u32(team, 'team'), check.string(name, 'name'), check.f64(value, 'value'));
  } catch (error) {
    throw refusal(error);
  }
}
