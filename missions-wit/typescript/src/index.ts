/**
 * Write runhost missions in TypeScript.
 *
 * A mission is an object with the methods of {@link Mission}, and one {@link mission} call that makes it. The host
 * runs the physics, the seats and the rounds; the mission says what they are for.
 *
 * ```ts
 * import { mission } from 'runhost-sdk';
 *
 * export default mission(() => ({
 *   roundStart(run) {
 *     run.hud().marker('home', 'reach', run.zone('home'), 'Home');
 *   },
 *   tick(run) {
 *     if (run.zone('home').seats().length > 0) run.complete();
 *   },
 * }));
 * ```
 *
 * ## The calls
 *
 * They come in groups: one for each interface that `mission.wit` imports, and three that the SDK adds.
 *
 * | Group | For | Example | See also |
 * |---|---|---|---|
 * | `run` | Params, time, verdicts, checkpoints, scores | {@link Run} | {@link Verdict}, {@link Scores} |
 * | `seats` | The roster, pawns, spawn points, respawns, teams | {@link Seat} | {@link Team}, {@link Run.seats} |
 * | `level` | Markers, routes, zones, parts, rays, map switches | {@link Zone} | {@link Part}, {@link Run.marker} |
 * | `entities` | Spawning, health, sides, carrying, things to use | {@link Entity} | {@link Car}, {@link Prop} |
 * | `orders` | What the mission's people do | {@link Person} | {@link Run.pathLength} |
 * | `events` | This tick's hits, deaths, crossings, uses and pickups | {@link Events} | {@link Hit}, {@link Action} |
 * | `hud` | Objectives, markers, clocks, notices, data for clients | {@link Hud} | {@link Verb}, {@link Advice} |
 * | `bodies` | Properties, rotations, impulses, touches | {@link Touch} | {@link PropertiesOf}, {@link Formation} |
 * | `movers` | Parts and props that move by themselves | {@link Motion} | {@link Part.setMotion} |
 * | `verbs` | Abilities, a player's aim, holding to use | {@link AbilityUse} | {@link Seat.steering} |
 * | `harm` | Weapons, explosions, who can hurt whom | {@link Blast} | {@link Person.giveWeapon}, {@link Run.shoot} |
 * | `senses` | What the mission's people see and hear | {@link Sighting} | {@link Noise}, {@link Run.makeNoise} |
 * | `areas` | Zones that the mission makes | {@link Area} | {@link Run.addZone}, {@link Run.findIn} |
 * | `widgets` | Bars, counters, tables, slots, dialogue, menus | {@link Widgets} | {@link Item}, {@link Choice} |
 * | `show` | Sounds, effects, the sky, looks, cameras | {@link Show} | {@link EffectName}, {@link Camera} |
 * | `tasks` | A story told in order, with `async` | {@link Tasks} | {@link Task} |
 * | `timers` | Doing something later, or again and again | {@link Timer} | {@link Run.seconds} |
 * | `pieces` | Ready-made rules and end conditions | {@link scoreLimit} | {@link eachRound}, {@link Run.add} |
 *
 * Units are metres, seconds and radians, with y up. A yaw of 0 faces -z and grows to the left.
 *
 * A call that the host refuses changes nothing, and throws a {@link Refusal}. `console.log` writes to the mission's
 * log, and `Math.random` follows the run's seed.
 *
 * Some of the types here, such as `Events` and `Scores`, describe what calls take and give, and can't be imported.
 *
 * @packageDocumentation
 */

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
