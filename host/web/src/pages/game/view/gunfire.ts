import * as THREE from 'three';
import { directionOf, type Look, type Shot, type Vec3, type View } from '../../../client/index.js';
import { addScaled } from '../../../client/math.js';
import type { Actors } from './actors.js';
import type { Effects } from './effects.js';

const COLORS = { tracer: '#ffe08a', hostileTracer: '#ff6a4d', flesh: '#ff4b3e', dust: '#ffe9b8' };
const MOST_WAITING = 64;

/** Draws shots: the player's own at once, without waiting for the server, and others' as they are reported. */
export class Gunfire {
  private waiting: Shot[] = [];
  private reloadS = 0;

  constructor(private readonly effects: Effects) {}

  reported(shots: Shot[]): void {
    // No frames run in a hidden tab.
    this.waiting = [...this.waiting, ...shots].slice(-MOST_WAITING);
  }

  /** `firing` is the look that the player fires along, if it does. Returns whether it shot. */
  update(view: View, actors: Actors, firing: Look | null, seconds: number): boolean {
    for (const shot of this.waiting.splice(0)) {
      if (shot.by !== view.pawn?.id) this.draw(view, actors, shot);
    }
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
    this.draw(view, actors, { by: pawn.id, from: ray.origin, to, hit: hit?.entity?.id ?? null });
    return true;
  }

  private draw(view: View, actors: Actors, shot: Shot): void {
    const [shooter, victim] = [view.entity(shot.by), view.entity(shot.hit)];
    const [from, to] = [new THREE.Vector3(...shot.from), new THREE.Vector3(...shot.to)];
    const spent = from.distanceTo(to) > ((shooter && view.weaponOf(shooter))?.range ?? Infinity) - 0.1;
    this.effects.shot(actors.muzzleOf(shot.by) ?? from, to, shooter?.hostile ? COLORS.hostileTracer : COLORS.tracer);
    const flesh = victim && view.kindOf(victim)?.is === 'person';
    if (!spent) this.effects.sparks(to, flesh ? COLORS.flesh : COLORS.dust);
  }
}
