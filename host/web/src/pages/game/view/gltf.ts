import * as THREE from 'three';
import { GLTFLoader, type GLTF, type GLTFParser } from 'three/addons/loaders/GLTFLoader.js';

export type Mesh = THREE.Mesh<THREE.BufferGeometry, THREE.Material | THREE.Material[]>;

interface NodeJson {
  name?: string;
  camera?: number;
  extensions?: Record<string, unknown>;
}

/** There is no environment to mirror, so a pure metal would be black. */
const MOST_METALNESS = 0.35;

/** A file's shapes and clips, without its lights and cameras. */
export async function parseGlb(bytes: ArrayBuffer): Promise<GLTF> {
  // A mission's file must not make its players' browsers call on other servers.
  const manager = new THREE.LoadingManager().setURLModifier((url) => (/^(blob|data):/.test(url) ? url : 'data:,'));
  const loader = new GLTFLoader(manager).register((parser) => ({ name: 'tidy', beforeRoot: () => tidy(parser) }));
  const gltf = await loader.parseAsync(bytes, '');
  for (const mesh of meshesOf(gltf.scene)) {
    mesh.castShadow = mesh.receiveShadow = true;
    materialsOf(mesh).forEach(tame);
  }
  return gltf;
}

function tidy(parser: GLTFParser): null {
  const json = parser.json as { nodes?: (NodeJson & { children?: number[] })[]; scenes?: { nodes: number[] }[] };
  const { nodes = [] } = json;
  nodes.forEach((node, index) => {
    // An editor's lamp is thousands of times brighter than the sun here, and each light slows every pixel down.
    delete node.extensions?.KHR_lights_punctual;
    delete node.camera;
    // A clip finds its nodes in a copy by their names.
    if (!node.name) node.name = `node ${index}`;
  });
  if (!json.scenes?.length) {
    const children = new Set(nodes.flatMap((node) => node.children ?? []));
    json.scenes = [{ nodes: [...nodes.keys()].filter((index) => !children.has(index)) }];
  }
  return null;
}

function tame(material: THREE.Material): void {
  if (!(material instanceof THREE.MeshStandardMaterial)) return;
  material.metalness = Math.min(material.metalness, MOST_METALNESS);
  if (material instanceof THREE.MeshPhysicalMaterial && material.transmission > 0) {
    // For refraction the whole scene would be drawn twice.
    material.opacity *= 1 - 0.7 * material.transmission;
    material.transparent = true;
    material.transmission = 0;
  }
}

export const isMesh = (object: THREE.Object3D | undefined): object is Mesh => object instanceof THREE.Mesh;

export function meshesOf(root: THREE.Object3D): Mesh[] {
  return root.getObjectsByProperty('isMesh', true).filter(isMesh);
}

export const materialsOf = (mesh: Mesh): THREE.Material[] => [mesh.material].flat();

/** The object itself, its parent, and so on. */
export function lineageOf(object: THREE.Object3D): THREE.Object3D[] {
  const lineage = [object];
  object.traverseAncestors((ancestor) => lineage.push(ancestor));
  return lineage;
}

/** A node's name as the file has it. The loader's own drops dots and colons. */
export function nameOf({ userData }: THREE.Object3D): string {
  return typeof userData.name === 'string' ? userData.name : '';
}

/** `mixamorig:RightHand` is mixamorig, right, hand. Numbers are left out. */
export function wordsOf(name: string): string[] {
  return (
    name
      .replace(/([a-z])([A-Z])/g, '$1 $2')
      .toLowerCase()
      .match(/[a-z]+/g) ?? []
  );
}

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
