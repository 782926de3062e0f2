import * as THREE from 'three';
import {
  directionOf,
  distance,
  type Blast,
  type EffectName,
  type Look,
  type Shot,
  type State,
  type Vec3,
  type View,
  type Weapon,
} from '../../../../client/index.js';
import { addScaled } from '../../../../client/math.js';
import type { Actors } from '../figures/actors.js';
import type { Effects } from './effects.js';
import { muzzleFlash, swing, tracer } from './shots.js';

const COLORS = { tracer: '#ffe08a', hostileTracer: '#ff6a4d', flesh: '#ff4b3e', dust: '#ffe9b8' };
const IMPACT_M = 0.5;
const MOST_WAITING = 64;
/** A shot that starts further than this from whoever is to blame came from a turret or a trap. */
const IN_HAND_M = 4;

type HeardShot = Shot & { inHand: boolean };

/** Draws shots, swings and blasts: the player's own at once, without waiting for the server, and others' as reported. */
export class Gunfire {
  private shots: HeardShot[] = [];
  private blasts: Blast[] = [];
  private reloadS = 0;

  constructor(private readonly effects: Effects) {}

  reported({ shots, blasts = [], entities }: State): void {
    const heard = shots.map((shot) => {
      const shooter = entities.find(({ id }) => id === shot.by);
      return { ...shot, inHand: shooter !== undefined && distance(shooter.position, shot.from) < IN_HAND_M };
    });
    this.shots = [...this.shots, ...heard].slice(-MOST_WAITING);
    this.blasts = [...this.blasts, ...blasts].slice(-MOST_WAITING);
  }

  /** `firing` is the look that the player fires along, if it does. Returns whether it shot. */
  update(view: View, actors: Actors, firing: Look | null, seconds: number): boolean {
    for (const shot of this.shots.splice(0)) {
      const shooter = shot.inHand ? view.entity(shot.by) : null;
      if (!shooter || shooter !== view.pawn) this.draw(view, actors, shot, shooter && view.weaponOf(shooter));
    }
    for (const { position, radius } of this.blasts.splice(0)) this.burst('explosion', position, radius, null);
    this.reloadS -= seconds;
    const { pawn } = view;
    const weapon = pawn && view.weaponOf(pawn);
    if (!firing || !pawn || !weapon || pawn.health === 0) {
      this.reloadS = Math.max(0, this.reloadS);
      return false;
    }
    if (this.reloadS > 0) return false;
    this.reloadS = Math.max(0, this.reloadS + 1 / weapon.rate);
    const ray = { origin: view.eyeOf(pawn), direction: directionOf(firing) };
    const hit = view.raycast(ray, weapon.range);
    const to: Vec3 = hit?.point ?? addScaled(ray.origin, ray.direction, weapon.range);
    this.draw(view, actors, { by: pawn.id, from: ray.origin, to, hit: hit?.entity?.id ?? null, inHand: true }, weapon);
    return true;
  }

  private draw(view: View, actors: Actors, shot: HeardShot, weapon: Weapon | null): void {
    const { from, to } = shot;
    const muzzle = (shot.inHand ? actors.strike(shot.by)?.toArray() : undefined) ?? from;
    if (weapon?.arc) {
      this.effects.add(swing(from, to, weapon.arc, weapon.range));
    } else {
      this.effects.add(muzzleFlash(muzzle, to));
      // The projectile itself is among the entities.
      if (weapon?.projectile) return;
      const color = view.entity(shot.by)?.hostile ? COLORS.hostileTracer : COLORS.tracer;
      this.effects.add(tracer(muzzle, to, new THREE.Color(color)));
    }
    const victim = view.entity(shot.hit);
    const spent = !victim && distance(from, to) > (weapon?.range ?? Infinity) - 0.1;
    const flesh = victim && view.kindOf({ kind: victim.disguise ?? victim.kind })?.is === 'person';
    if (!spent) this.burst('sparks', to, IMPACT_M, flesh ? COLORS.flesh : COLORS.dust);
  }

  private burst(name: EffectName, position: Vec3, size: number, color: string | null): void {
    this.effects.play({ name, at: { position, entity: null }, to: null, size, color });
  }
}
