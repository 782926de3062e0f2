// eslint-disable-next-line @typescript-eslint/triple-slash-reference -- Ambient declarations can't be imported.
/// <reference path="./ambient.d.ts" />

export type { Area } from './area.js';
export type { Audience } from './audience.js';
export { Car, type CarriedWeapon, Entity, Person, Prop } from './entity.js';
export type {
  AbilityUse,
  Action,
  Choice,
  Contact,
  Crossing,
  Hit,
  Noise,
  Shot,
  Sighting,
  Touch,
  Wound,
} from './events.js';
export { Formation } from './formation.js';
export { type Advice, type Anchor, around, type Hud, type Verb } from './hud.js';
export { type AddedZone, type Part, type RayHit, Zone } from './map.js';
export { type Place, Pose, Vec3, vec3 } from './math.js';
export { type Hook, type Mission, mission, type Pass, type Round } from './mission.js';
export { backAndForth, type Keyframe, type Motion } from './motion.js';
export * from './pieces.js';
export { Refusal } from './refusal.js';
export { Rotation } from './rotation.js';
export type { Run } from './run.js';
export { type Presence, Seat, type Steering, Team } from './seat.js';
export type { Camera, EffectName, EffectOptions, Show, Sky, SoundOptions, Waypoint } from './show.js';
export type { Side } from './side.js';
export type { Task } from './tasks.js';
export { Timer } from './timer.js';
export { Verdict } from './verdict.js';
export type { Item } from './widgets.js';
