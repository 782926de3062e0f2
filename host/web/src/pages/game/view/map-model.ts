import * as THREE from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import type { MapGeometry, PartState } from '../../../client/index.js';
import { lineageOf, materialsOf, meshesOf, parseGlb, type Mesh } from './gltf.js';
import { groupBy } from './group-by.js';
import { addPanelLines } from './panel-lines.js';
import { posePart } from './part-pose.js';
import { windowsOf } from './windows.js';

/** Meshes within one square of this size are drawn together, and can still be culled apart from the rest. */
const BATCH_M = 80;

/** A map's GLB as it is shown: without its hidden nodes, and with its parts free to move. */
export class MapModel {
  readonly root = new THREE.Group();
  private readonly parts = new Map<string, THREE.Group>();

  static async build(glb: ArrayBuffer, geometry: MapGeometry): Promise<MapModel> {
    const { scene, parser } = await parseGlb(glb);
    const count = (parser.json as { nodes?: unknown[] }).nodes?.length ?? 0;
    const nodes = await Promise.all(
      Array.from({ length: count }, (_, index) => parser.getDependency('node', index) as Promise<THREE.Object3D>),
    );
    return new MapModel(scene, new Map(nodes.map((node, index) => [node, index])), geometry);
  }

  private constructor(scene: THREE.Object3D, indexes: Map<THREE.Object3D, number>, geometry: MapGeometry) {
    const hidden = new Set(geometry.hiddenNodes);
    const groupOfNode = new Map<number, THREE.Group>();
    for (const { name, nodes } of geometry.parts) {
      const group = new THREE.Group();
      this.parts.set(name, group);
      this.root.add(group);
      for (const node of nodes) groupOfNode.set(node, group);
    }
    scene.updateMatrixWorld(true);
    const fixed: Mesh[] = [];
    for (const mesh of meshesOf(scene)) {
      // A node with several materials is a group, with a mesh for each.
      const node = indexes.get(mesh) ?? indexes.get(mesh.parent ?? mesh) ?? -1;
      if (hidden.has(node)) continue;
      const group = lineageOf(mesh)
        .map((above) => groupOfNode.get(indexes.get(above) ?? -1))
        .find((group) => group !== undefined);
      if (group) group.add(movable(mesh));
      else fixed.push(mesh);
    }
    for (const material of new Set(fixed.flatMap(materialsOf))) addPanelLines(material);
    for (const mesh of batched(fixed)) this.root.add(mesh);
    this.root.add(windowsOf(fixed));
  }

  placeParts(states: PartState[]): void {
    for (const [name, group] of this.parts) {
      const state = states.find((state) => state.name === name);
      posePart(group, state);
      group.visible = state?.visible ?? true;
    }
  }
}

/** A copy of `mesh` without its children, which stands where it stood without its parents. */
function placed(mesh: Mesh): Mesh {
  const copy = mesh.clone(false);
  copy.matrix.copy(mesh.matrixWorld);
  copy.matrixAutoUpdate = false;
  return copy;
}

/** A part's mesh has materials of its own, whose panel lines go with it. */
function movable(mesh: Mesh): Mesh {
  const copy = placed(mesh);
  copy.material = Array.isArray(mesh.material) ? mesh.material.map((one) => one.clone()) : mesh.material.clone();
  for (const material of materialsOf(copy)) addPanelLines(material, copy.matrix);
  return copy;
}

/** A blockout is hundreds of boxes in a few colours, and a draw call for each would be most of a phone's frame. */
function batched(meshes: Mesh[]): Mesh[] {
  return [...groupBy(meshes, batchKey).values()].map((batch) => {
    if (batch.length === 1) return placed(batch[0]);
    const geometry = mergeGeometries(batch.map((mesh) => mesh.geometry.clone().applyMatrix4(mesh.matrixWorld)));
    return Object.assign(new THREE.Mesh(geometry, batch[0].material), { castShadow: true, receiveShadow: true });
  });
}

function batchKey(mesh: Mesh): string {
  const { geometry, material, matrixWorld } = mesh;
  const attributes = Object.entries(geometry.attributes);
  const plain =
    mesh.constructor === THREE.Mesh &&
    matrixWorld.determinant() > 0 &&
    Object.keys(geometry.morphAttributes).length === 0 &&
    attributes.every(([, data]) => data instanceof THREE.BufferAttribute && data.array instanceof Float32Array);
  if (!plain || Array.isArray(material) || material.transparent) return mesh.uuid;
  const { x, z } = new THREE.Vector3().setFromMatrixPosition(matrixWorld).divideScalar(BATCH_M).floor();
  const layout = attributes.map(([name, data]) => `${name}${data.itemSize}`).sort();
  return [material.uuid, x, z, geometry.index !== null, ...layout].join();
}
