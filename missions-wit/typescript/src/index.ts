// eslint-disable-next-line @typescript-eslint/triple-slash-reference -- Ambient declarations can't be imported.
/// <reference path="./ambient.d.ts" />

export { Car, Entity, Person, Prop, type Side } from './entity.js';
export type { Action, Contact, Crossing, Hit } from './events.js';
export { type Anchor, around, type Audience, type Hud, type Verb } from './hud.js';
export { type Part, type RayHit, Zone } from './map.js';
export { type Place, Pose, Vec3, vec3 } from './math.js';
export { type Hook, type Mission, mission, type Pass, type Round } from './mission.js';
export * from './pieces.js';
export { Refusal } from './refusal.js';
export type { Run } from './run.js';
export { type Presence, Seat, Team } from './seat.js';
export { Timer } from './timer.js';
export { Verdict } from './verdict.js';
