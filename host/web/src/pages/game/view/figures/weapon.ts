import * as THREE from 'three';
import type { Weapon } from '../../../../client/index.js';
import { approach } from '../../../../client/math.js';
import type { Held } from './figure.js';
import { block, main, Part, rod, shapeNamed, type Piece } from './shape.js';

const [DARK, STEEL] = ['#2a2f3a', '#7d879a'];
const STRIKE_S = { gun: 0.12, launcher: 0.3, club: 0.32 };

/** Each has its grip at the origin, and points along -z. */
const PIECES: Record<Held, () => Piece[]> = {
  gun: () => [
    block([0.07, 0.11, 0.44], [0, 0.09, -0.1], DARK, 0.02),
    block([0.082, 0.075, 0.2], [0, 0.085, -0.27], main(0.85), 0.02),
    block([0.05, 0.13, 0.06], [0, 0, 0.01], DARK),
    block([0.045, 0.15, 0.07], [0, -0.02, -0.13], STEEL),
    block([0.03, 0.025, 0.2], [0, 0.155, -0.1], STEEL),
    block([0.012, 0.05, 0.02], [0, 0.145, -0.42], DARK),
    rod([0, 0.1, -0.3], [0, 0.1, -0.52], [0.02, 0.02], STEEL, 6),
    rod([0, 0.1, -0.5], [0, 0.1, -0.57], [0.03, 0.03], DARK, 6),
  ],
  launcher: () => [
    rod([0, 0.14, 0.2], [0, 0.14, -0.46], [0.07, 0.07], '#55663f'),
    rod([0, 0.14, -0.44], [0, 0.14, -0.57], [0.075, 0.105], DARK),
    rod([0, 0.14, -0.2], [0, 0.14, -0.3], [0.078, 0.078], main()),
    block([0.05, 0.15, 0.06], [0, 0.01, 0], DARK),
    block([0.02, 0.07, 0.06], [0, 0.23, -0.1], STEEL),
  ],
  club: () => [
    rod([0, 0, 0.1], [0, 0, -0.16], [0.026, 0.024], DARK),
    rod([0, 0, -0.16], [0, 0, -0.72], [0.026, 0.06], '#d2a064'),
    rod([0, 0, -0.54], [0, 0, -0.6], [0.054, 0.058], main()),
  ],
};

export function heldOf(weapon: Weapon | null): Held | null {
  if (!weapon) return null;
  if (weapon.arc) return 'club';
  return weapon.projectile ? 'launcher' : 'gun';
}

/** The weapon in a figure's hand, and the recoil or swing that it is in. */
export class WeaponPart extends Part {
  /** What is left of the last shot or blow, from 1 to 0. */
  blow = 0;
  private held: Held | null = null;

  hold(held: Held | null, seconds: number): void {
    this.held = held;
    this.shape = held ? shapeNamed(held, PIECES[held]) : undefined;
    this.blow = approach(this.blow, 0, seconds / STRIKE_S[held ?? 'gun']);
  }

  /** How far a club is through its swing: 0 at rest, and 1 at full stretch, which it reaches early. */
  get swing(): number {
    return this.held === 'club' ? Math.sin(Math.PI * this.blow ** 2) : 0;
  }

  get recoil(): number {
    return this.held === 'club' ? 0 : this.blow;
  }

  muzzle(): THREE.Vector3 | null {
    return this.held && this.localToWorld(new THREE.Vector3(0, 0.1, -0.58));
  }
}
