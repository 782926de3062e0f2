import * as THREE from 'three';
import type { View } from '../../../client/index.js';
import { add } from '../../../client/math.js';
import type { PlacedMarker } from '../markers.js';

type Beacon = THREE.Mesh<THREE.BufferGeometry, THREE.MeshBasicMaterial>;

const WALL_HEIGHT_M = 2.6;

/** A ring of light on the ground round each marker that is a place. */
export class Beacons {
  readonly root = new THREE.Group();
  private readonly geometry = fadingWall();
  private readonly beacons: Beacon[] = [];

  update(markers: PlacedMarker[], view: View): void {
    const places = markers.filter(({ entity, radius }) => entity === null && radius > 0);
    for (const beacon of this.beacons) beacon.visible = false;
    places.forEach(({ position, radius, color }, index) => {
      const beacon = this.beacons[index] ?? this.create();
      // A zone's marker is in the middle of its box, in the air.
      const ground = view.raycastMap({ origin: add(position, [0, 0.5, 0]), direction: [0, -1, 0] }, 8);
      beacon.position.set(...(ground?.point ?? position));
      beacon.scale.set(radius, WALL_HEIGHT_M, radius);
      beacon.material.color.set(color);
      beacon.visible = true;
    });
  }

  private create(): Beacon {
    const look = { vertexColors: true, transparent: true, depthWrite: false };
    const material = new THREE.MeshBasicMaterial({ ...look, side: THREE.DoubleSide, forceSinglePass: true });
    const beacon = new THREE.Mesh(this.geometry, material);
    this.beacons.push(beacon);
    this.root.add(beacon);
    return beacon;
  }
}

/** An open cylinder of radius and height 1 that is solid at its foot and fades upwards. */
function fadingWall(): THREE.BufferGeometry {
  const geometry = new THREE.CylinderGeometry(1, 1, 1, 48, 10, true).translate(0, 0.5, 0);
  const places = geometry.getAttribute('position');
  const colors = Array.from({ length: places.count }, (_, i) => {
    const height = places.getY(i);
    return [1, 1, 1, height < 0.05 ? 0.95 : 0.4 * (1 - height) ** 2];
  });
  return geometry.setAttribute('color', new THREE.Float32BufferAttribute(colors.flat(), 4));
}
