import * as THREE from 'three';
import type { Vec3 } from '../../../../client/index.js';
import type { Direction } from './figure.js';

const HEADLIGHT = new THREE.Color('#fff1c4');
const TAIL_LIGHT = new THREE.Color('#ff2a1f');
/** Where the headlights' pools lie before the nose, and their radii, in metres. */
const POOLS = [
  [2.6, 2.2],
  [6, 3.4],
] as const;

/** After dusk, the halos of a car's lamps and their light on the road. `ground` is below the car's middle by that much. */
export function shine(car: THREE.Object3D, [w, h, l]: Vec3, ground: number, direction: Direction): void {
  const { sprites, darkness, entity } = direction;
  if (darkness < 0.05 || entity.health === 0) return;
  const at = (...place: Vec3) => car.localToWorld(new THREE.Vector3(...place)).toArray();
  for (const side of [-1, 1]) {
    sprites.halo(at(side * w * 0.33, -h * 0.24, -l * 0.51), 0.55, HEADLIGHT, 0.8 * darkness);
    sprites.halo(at(side * w * 0.29, -h * 0.14, l * 0.51), 0.4, TAIL_LIGHT, 0.6 * darkness);
  }
  for (const [ahead, radius] of POOLS)
    sprites.pool(at(0, 0.1 - ground, -l / 2 - ahead), radius, HEADLIGHT, 0.3 * darkness);
}
