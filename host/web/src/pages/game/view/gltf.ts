import * as THREE from 'three';
import { GLTFLoader, type GLTF } from 'three/addons/loaders/GLTFLoader.js';

export type Mesh = THREE.Mesh<THREE.BufferGeometry, THREE.Material | THREE.Material[]>;

/** There is no environment to mirror, so a pure metal would be black. */
const MOST_METALNESS = 0.35;

export async function parseGlb(bytes: ArrayBuffer): Promise<GLTF> {
  // A mission's file must not make its players' browsers call on other servers.
  const manager = new THREE.LoadingManager().setURLModifier((url) => (/^(blob|data):/.test(url) ? url : 'data:,'));
  const gltf = await new GLTFLoader(manager).parseAsync(bytes, '');
  for (const mesh of meshesOf(gltf.scene)) {
    mesh.castShadow = mesh.receiveShadow = true;
    for (const material of materialsOf(mesh)) {
      if (material instanceof THREE.MeshStandardMaterial)
        material.metalness = Math.min(material.metalness, MOST_METALNESS);
    }
  }
  return gltf;
}

export function meshesOf(root: THREE.Object3D): Mesh[] {
  return root.getObjectsByProperty('isMesh', true).filter((object): object is Mesh => object instanceof THREE.Mesh);
}

export const materialsOf = (mesh: Mesh): THREE.Material[] => [mesh.material].flat();

/** Frees what the GPU holds for everything under `root`. */
export function dispose(root: THREE.Object3D): void {
  for (const mesh of meshesOf(root)) {
    mesh.geometry.dispose();
    if (mesh instanceof THREE.InstancedMesh) mesh.dispose();
    for (const material of materialsOf(mesh)) {
      for (const value of Object.values(material)) if (value instanceof THREE.Texture) value.dispose();
      material.dispose();
    }
  }
}
