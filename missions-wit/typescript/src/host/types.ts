// Generated from mission.wit by `npm run bindings`.

import * as check from '../check.js';

export type Entity = number;

export type Seat = number;

export type Team = number;

export type Vec3 = { x: number; y: number; z: number };

export type Pose = { position: Vec3; yaw: number };

export type Verdict =
  { tag: 'complete' } | { tag: 'failed'; val: string } | { tag: 'won'; val: Team } | { tag: 'draw' } | { tag: 'next' };

export type Presence = 'waiting' | 'present' | 'dropped' | 'gone';

export type RayHit = { position: Vec3; normal: Vec3; entity: Entity | null };

export type Side = { tag: 'neutral' } | { tag: 'hostile' } | { tag: 'team'; val: Team };

export type Hit = { target: Entity; by: Entity | null; seat: Seat | null; damage: number };

export type Crossing = { entity: Entity; zone: string; entered: boolean };

export type Contact = { seat: Seat; target: Entity };

export type Action = { seat: Seat; name: string; json: string };

export type Audience = { tag: 'everyone' } | { tag: 'team'; val: Team } | { tag: 'seat'; val: Seat };

export type Verb = 'reach' | 'enter' | 'use' | 'attack' | 'hold';

export type Anchor = { tag: 'place'; val: Vec3 } | { tag: 'entity'; val: Entity };

export type Hook = 'game-start' | 'round-start' | 'round-end' | 'game-end';

export type Pass = 'pre' | 'on' | 'post';

export function checkVec3(value: Vec3): unknown {
  return { x: check.f32(value.x, 'x'), y: check.f32(value.y, 'y'), z: check.f32(value.z, 'z') };
}

export function checkPose(value: Pose): unknown {
  return { position: checkVec3(value.position), yaw: check.f32(value.yaw, 'yaw') };
}

export function checkVerdict(value: Verdict): unknown {
  if (value.tag === 'failed') return { tag: value.tag, val: check.string(value.val, 'failed') };
  if (value.tag === 'won') return { tag: value.tag, val: check.u32(value.val, 'won') };
  return value;
}

export function checkSide(value: Side): unknown {
  if (value.tag === 'team') return { tag: value.tag, val: check.u32(value.val, 'team') };
  return value;
}

export function checkAudience(value: Audience): unknown {
  if (value.tag === 'team') return { tag: value.tag, val: check.u32(value.val, 'team') };
  if (value.tag === 'seat') return { tag: value.tag, val: check.u32(value.val, 'seat') };
  return value;
}

export function checkVerb(value: Verb): unknown {
  return check.oneOf(value, 'verb', ['reach', 'enter', 'use', 'attack', 'hold']);
}

export function checkAnchor(value: Anchor): unknown {
  if (value.tag === 'place') return { tag: value.tag, val: checkVec3(value.val) };
  if (value.tag === 'entity') return { tag: value.tag, val: check.u32(value.val, 'entity') };
  return value;
}
