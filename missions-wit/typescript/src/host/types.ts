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

export type Gait = 'walk' | 'sneak' | 'sprint';

export type Advice = { gait: Gait; straight: boolean; towards: Vec3 | null; ability: string | null };

export type Quat = { x: number; y: number; z: number; w: number };

export type Touch = {
  entity: Entity;
  other: Entity | null;
  part: string | null;
  position: Vec3;
  normal: Vec3;
  impulse: number;
};

export type Mover = { tag: 'part'; val: string } | { tag: 'prop'; val: Entity };

export type Keyframe = { seconds: number; offset: Vec3; rotation: Quat };

export type Motion = {
  keyframes: Keyframe[];
  looped: boolean;
  eased: boolean;
  spin: Vec3;
  pivot: Vec3 | null;
  headStartSeconds: number;
};

export type AbilityUse = {
  seat: Seat;
  name: string;
  pressed: boolean;
  heldSeconds: number;
  eye: Vec3;
  point: Vec3;
  normal: Vec3 | null;
  target: Entity | null;
  part: string | null;
};

export type Steering = {
  eye: Vec3;
  aim: Vec3;
  right: number;
  forward: number;
  fire: boolean;
  jump: boolean;
  use: boolean;
  sprint: boolean;
  crouch: boolean;
};

export type CarriedWeapon = { name: string; selected: boolean; loaded: number | null; spare: number | null };

export type Blast = { radius: number; damage: number; push: number };

export type Shot = {
  weapon: string;
  by: Entity | null;
  start: Vec3;
  end: Vec3;
  hit: Entity | null;
  part: string | null;
};

export type Wound = {
  target: Entity;
  by: Entity | null;
  seat: Seat | null;
  damage: number;
  killed: boolean;
  weapon: string | null;
  position: Vec3;
};

export type Sighting = { watcher: Entity; target: Entity; seen: boolean };

export type NoiseKind = 'shot' | 'impact' | 'blast' | 'steps' | 'made';

export type Noise = { listener: Entity; kind: NoiseKind; position: Vec3; by: Entity | null };

export type Ball = { center: Vec3; radius: number };

export type Block = { floor: Pose; size: Vec3 };

export type Area = { tag: 'ball'; val: Ball } | { tag: 'block'; val: Block };

export type Item = { id: string; label: string; detail: string; color: string | null; enabled: boolean };

export type Choice = { seat: Seat; key: string; id: string };

export type Sound = {
  name: string;
  volume: number;
  pitch: number;
  at: Anchor | null;
  reach: number;
  caption: string | null;
};

export type Effect = { name: string; at: Anchor; to: Anchor | null; size: number; color: string | null };

export type Playback = 'once' | 'looped' | 'held';

export type Animation = { clip: string; speed: number; playback: Playback };

export type Sky = {
  hour: number;
  color: string | null;
  fogDistance: number | null;
  fogColor: string | null;
  fadeSeconds: number;
};

export type Overhead = { distance: number; tilt: number; yaw: number };

export type Tripod = { position: Vec3; target: Anchor };

export type Escort = { target: Entity; offset: Vec3 };

export type Camera =
  | { tag: 'first-person' }
  | { tag: 'over-shoulder'; val: number }
  | { tag: 'above'; val: Overhead }
  | { tag: 'fixed'; val: Tripod }
  | { tag: 'following'; val: Escort }
  | { tag: 'tracking'; val: Entity };

export type Waypoint = { seconds: number; position: Vec3; target: Vec3 };

export type Hook = 'game-start' | 'round-start' | 'round-end' | 'game-end';

export type Pass = 'pre' | 'on' | 'post';

export function checkVec3(value: Vec3): unknown {
  check.f32(value.x, 'x');
  check.f32(value.y, 'y');
  check.f32(value.z, 'z');
  return value;
}

export function checkPose(value: Pose): unknown {
  checkVec3(value.position);
  check.f32(value.yaw, 'yaw');
  return value;
}

export function checkVerdict(value: Verdict): unknown {
  if (value.tag === 'failed') return { tag: value.tag, val: check.string(value.val, 'failed') };
  if (value.tag === 'won') check.u32(value.val, 'won');
  return value;
}

export function checkSide(value: Side): unknown {
  if (value.tag === 'team') check.u32(value.val, 'team');
  return value;
}

export function checkAudience(value: Audience): unknown {
  if (value.tag === 'team') check.u32(value.val, 'team');
  if (value.tag === 'seat') check.u32(value.val, 'seat');
  return value;
}

export function checkVerb(value: Verb): unknown {
  return check.oneOf(value, 'verb', ['reach', 'enter', 'use', 'attack', 'hold']);
}

export function checkAnchor(value: Anchor): unknown {
  if (value.tag === 'place') checkVec3(value.val);
  if (value.tag === 'entity') check.u32(value.val, 'entity');
  return value;
}

export function checkGait(value: Gait): unknown {
  return check.oneOf(value, 'gait', ['walk', 'sneak', 'sprint']);
}

export function checkAdvice(value: Advice): unknown {
  return {
    gait: checkGait(value.gait),
    straight: check.bool(value.straight, 'straight'),
    towards: value.towards == null ? null : checkVec3(value.towards),
    ability: value.ability == null ? null : check.string(value.ability, 'ability'),
  };
}

export function checkQuat(value: Quat): unknown {
  check.f32(value.x, 'x');
  check.f32(value.y, 'y');
  check.f32(value.z, 'z');
  check.f32(value.w, 'w');
  return value;
}

export function checkMover(value: Mover): unknown {
  if (value.tag === 'part') return { tag: value.tag, val: check.string(value.val, 'part') };
  if (value.tag === 'prop') check.u32(value.val, 'prop');
  return value;
}

export function checkKeyframe(value: Keyframe): unknown {
  check.f32(value.seconds, 'seconds');
  checkVec3(value.offset);
  checkQuat(value.rotation);
  return value;
}

export function checkMotion(value: Motion): unknown {
  check.list(value.keyframes, 'keyframes', (each) => checkKeyframe(each));
  check.bool(value.looped, 'looped');
  check.bool(value.eased, 'eased');
  checkVec3(value.spin);
  value.pivot == null ? null : checkVec3(value.pivot);
  check.f32(value.headStartSeconds, 'head-start-seconds');
  return value;
}

export function checkBlast(value: Blast): unknown {
  check.f32(value.radius, 'radius');
  check.f32(value.damage, 'damage');
  check.f32(value.push, 'push');
  return value;
}

export function checkBall(value: Ball): unknown {
  checkVec3(value.center);
  check.f32(value.radius, 'radius');
  return value;
}

export function checkBlock(value: Block): unknown {
  checkPose(value.floor);
  checkVec3(value.size);
  return value;
}

export function checkArea(value: Area): unknown {
  if (value.tag === 'ball') checkBall(value.val);
  if (value.tag === 'block') checkBlock(value.val);
  return value;
}

export function checkItem(value: Item): unknown {
  return {
    id: check.string(value.id, 'id'),
    label: check.string(value.label, 'label'),
    detail: check.string(value.detail, 'detail'),
    color: value.color == null ? null : check.string(value.color, 'color'),
    enabled: check.bool(value.enabled, 'enabled'),
  };
}

export function checkSound(value: Sound): unknown {
  return {
    name: check.string(value.name, 'name'),
    volume: check.f32(value.volume, 'volume'),
    pitch: check.f32(value.pitch, 'pitch'),
    at: value.at == null ? null : checkAnchor(value.at),
    reach: check.f32(value.reach, 'reach'),
    caption: value.caption == null ? null : check.string(value.caption, 'caption'),
  };
}

export function checkEffect(value: Effect): unknown {
  return {
    name: check.string(value.name, 'name'),
    at: checkAnchor(value.at),
    to: value.to == null ? null : checkAnchor(value.to),
    size: check.f32(value.size, 'size'),
    color: value.color == null ? null : check.string(value.color, 'color'),
  };
}

export function checkPlayback(value: Playback): unknown {
  return check.oneOf(value, 'playback', ['once', 'looped', 'held']);
}

export function checkAnimation(value: Animation): unknown {
  return {
    clip: check.string(value.clip, 'clip'),
    speed: check.f32(value.speed, 'speed'),
    playback: checkPlayback(value.playback),
  };
}

export function checkSky(value: Sky): unknown {
  return {
    hour: check.f32(value.hour, 'hour'),
    color: value.color == null ? null : check.string(value.color, 'color'),
    fogDistance: value.fogDistance == null ? null : check.f32(value.fogDistance, 'fog-distance'),
    fogColor: value.fogColor == null ? null : check.string(value.fogColor, 'fog-color'),
    fadeSeconds: check.f32(value.fadeSeconds, 'fade-seconds'),
  };
}

export function checkOverhead(value: Overhead): unknown {
  check.f32(value.distance, 'distance');
  check.f32(value.tilt, 'tilt');
  check.f32(value.yaw, 'yaw');
  return value;
}

export function checkTripod(value: Tripod): unknown {
  checkVec3(value.position);
  checkAnchor(value.target);
  return value;
}

export function checkEscort(value: Escort): unknown {
  check.u32(value.target, 'target');
  checkVec3(value.offset);
  return value;
}

export function checkCamera(value: Camera): unknown {
  if (value.tag === 'over-shoulder') check.f32(value.val, 'over-shoulder');
  if (value.tag === 'above') checkOverhead(value.val);
  if (value.tag === 'fixed') checkTripod(value.val);
  if (value.tag === 'following') checkEscort(value.val);
  if (value.tag === 'tracking') check.u32(value.val, 'tracking');
  return value;
}

export function checkWaypoint(value: Waypoint): unknown {
  check.f32(value.seconds, 'seconds');
  checkVec3(value.position);
  checkVec3(value.target);
  return value;
}
