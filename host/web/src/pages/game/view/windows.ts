import * as THREE from 'three';
import { materialsOf, type Mesh } from './gltf.js';

/** A plain box that is at least this large every way is taken for a building. */
const LEAST_BUILDING_M = 6;
const BAY_M = 3.4;
const STOREY_M = 3.2;
const MOST_WINDOWS = 20_000;
const GLASS = ['#33475e', '#3f5a76', '#2a394c', '#58789a', '#33475e', '#3f5a76', '#e9cf8e'];

/** Windows for a blockout's buildings, which give a town its scale. A modelled or textured map gets none. */
export function windowsOf(meshes: Mesh[]): THREE.InstancedMesh {
  const places: THREE.Matrix4[] = [];
  for (const mesh of meshes) if (isPlainBox(mesh)) addWindows(mesh, places);
  const windows = new THREE.InstancedMesh(
    new THREE.PlaneGeometry(1.7, 1.5),
    new THREE.MeshLambertMaterial(),
    places.length,
  );
  places.forEach((place, index) => {
    const pick = Math.floor(THREE.MathUtils.seededRandom(index) * GLASS.length);
    windows.setMatrixAt(index, place);
    windows.setColorAt(index, new THREE.Color(GLASS[pick]));
  });
  windows.receiveShadow = true;
  return windows;
}

function isPlainBox(mesh: Mesh): boolean {
  const places = mesh.geometry.getAttribute('position');
  const plain = materialsOf(mesh).every((material) => material instanceof THREE.MeshStandardMaterial && !material.map);
  if (!plain || places.count > 36) return false;
  const { min, max } = boundsOf(mesh);
  const corners = new Set<string>();
  for (let i = 0; i < places.count; i++) {
    const point = new THREE.Vector3().fromBufferAttribute(places, i).toArray();
    if (point.some((value, axis) => value !== min.getComponent(axis) && value !== max.getComponent(axis))) return false;
    corners.add(point.join());
  }
  return corners.size === 8;
}

function addWindows(mesh: Mesh, places: THREE.Matrix4[]): void {
  const [turn, scale, bounds] = [new THREE.Quaternion(), new THREE.Vector3(), boundsOf(mesh)];
  mesh.matrixWorld.decompose(new THREE.Vector3(), turn, scale);
  const size = bounds.getSize(new THREE.Vector3()).multiply(scale);
  if (Math.min(...size) < LEAST_BUILDING_M || Math.hypot(turn.x, turn.z) > 0.01) return;
  const center = bounds.getCenter(new THREE.Vector3()).applyMatrix4(mesh.matrixWorld);
  const building = new THREE.Matrix4().makeRotationFromQuaternion(turn).setPosition(center);
  for (const side of [0, 1, 2, 3]) {
    const wall = building.clone().multiply(new THREE.Matrix4().makeRotationY((side * Math.PI) / 2));
    const [width, depth] = side % 2 === 0 ? [size.x, size.z] : [size.z, size.x];
    const bays = Math.floor(width / BAY_M);
    for (let y = 2.1; y < size.y - 1.2; y += STOREY_M) {
      for (let bay = 0; bay < bays && places.length < MOST_WINDOWS; bay++) {
        const offset = new THREE.Matrix4().makeTranslation(
          (bay - (bays - 1) / 2) * BAY_M,
          y - size.y / 2,
          depth / 2 + 0.04,
        );
        places.push(offset.premultiply(wall));
      }
    }
  }
}

function boundsOf({ geometry }: Mesh): THREE.Box3 {
  geometry.computeBoundingBox();
  return geometry.boundingBox ?? new THREE.Box3();
}
