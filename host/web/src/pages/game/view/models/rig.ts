/**
 * A model as it is drawn: a few meshes, whose vertices follow joints.
 *
 * A skinned mesh follows its bones. Any other follows, with its whole weight, the nearest node above it that something
 * moves. So all meshes of one material can be joined, be they a blockout's boxes or a knight and its helmet.
 */

import * as THREE from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { fillAttribute } from '../figures/shape.js';
import { lineageOf, materialsOf, meshesOf, nameOf, wordsOf, type Mesh } from '../gltf.js';
import { groupBy } from '../group-by.js';
import { isLight, isPlain, plainKey, plainMaterial } from './plain-materials.js';

export interface Rig {
  joints: Joint[];
  skins: Skin[];
}

/** A vertex that follows it is at `node.matrixWorld * offset * position`. */
export interface Joint {
  node: THREE.Object3D;
  offset: THREE.Matrix4;
}

export interface Skin {
  /** Has `joints` and `weights`, and `role`: whether a vertex wears the entity's colour, and whether it glows. */
  geometry: THREE.BufferGeometry;
  material: THREE.Material;
  /** The mesh whose shape keys a clip moves. It is joined with no other. */
  morphed: THREE.Object3D | undefined;
}

const TEXTURED_ATTRIBUTES = ['position', 'normal', 'tangent', 'color', 'uv', 'uv1'];
const PLAIN_ATTRIBUTES = ['position', 'normal', 'color'];

/** `moving` and `morphing` are the nodes that clips or code change. The model's matrices must be up to date. */
export function rigOf(model: THREE.Object3D, moving: Set<THREE.Object3D>, morphing: Set<THREE.Object3D>): Rig {
  const joints: Joint[] = [];
  const indexOf = (node: THREE.Object3D, offset = new THREE.Matrix4()) => {
    const known = joints.findIndex((joint) => joint.node === node && joint.offset.equals(offset));
    return known >= 0 ? known : joints.push({ node, offset }) - 1;
  };
  const pieces = meshesOf(model).flatMap((mesh) => {
    const [material] = materialsOf(mesh);
    if (!material || !mesh.geometry.hasAttribute('position')) return [];
    const morphed = morphing.has(mesh) ? mesh : undefined;
    const geometry = unpacked(mesh, material, morphed !== undefined);
    if (mesh instanceof THREE.SkinnedMesh) {
      followBones(geometry, mesh as THREE.SkinnedMesh, indexOf);
    } else {
      const lineage = lineageOf(mesh);
      const node = lineage.find((node) => moving.has(node)) ?? model;
      for (const below of lineage.slice(0, lineage.indexOf(node))) geometry.applyMatrix4(below.matrix);
      fillAttribute(geometry, 'joints', [indexOf(node), 0, 0, 0]);
      fillAttribute(geometry, 'weights', [1, 0, 0, 0]);
    }
    const look = isPlain(material) ? plainKey(material) : material.uuid;
    const layout = Object.entries(geometry.attributes).map(([name, { itemSize }]) => `${name}${itemSize}`);
    return [{ geometry, material, morphed, key: morphed?.uuid ?? [look, ...layout.sort()].join() }];
  });
  const skins = [...groupBy(pieces, ({ key }) => key).values()].map((alike) => {
    const [{ geometry, material, morphed }] = alike;
    return {
      geometry: morphed ? geometry : mergeGeometries(alike.map((piece) => piece.geometry)),
      material: isPlain(material) ? plainMaterial(material, geometry.hasAttribute('normal')) : material,
      morphed,
    };
  });
  return { joints, skins };
}

/** Whether it wears the entity's colour: the word `team` is in its name, a parent's or its material's. */
export function wearsTeamColor(mesh: Mesh): boolean {
  const names = [...lineageOf(mesh).map(nameOf), ...materialsOf(mesh).map(({ name }) => name)];
  return names.some((name) => wordsOf(name).includes('team'));
}

/** An indexed copy of a mesh's geometry in floats, with a plain material's colour in its vertices. */
function unpacked(mesh: Mesh, material: THREE.Material, morphs: boolean): THREE.BufferGeometry {
  const source = mesh.geometry;
  const geometry = new THREE.BufferGeometry();
  for (const name of isPlain(material) ? PLAIN_ATTRIBUTES : TEXTURED_ATTRIBUTES) {
    if (source.hasAttribute(name)) geometry.setAttribute(name, inFloats(source.getAttribute(name)));
  }
  const places = geometry.getAttribute('position');
  if (morphs) {
    geometry.morphAttributes = source.morphAttributes;
    geometry.morphTargetsRelative = source.morphTargetsRelative;
  } else if (mesh.morphTargetInfluences?.some((weight) => weight !== 0)) {
    const unskinned = Object.assign(new THREE.Mesh(source), { morphTargetInfluences: mesh.morphTargetInfluences });
    const point = new THREE.Vector3();
    for (let i = 0; i < places.count; i++) places.setXYZ(i, ...unskinned.getVertexPosition(i, point).toArray());
  }

  const glows = isPlain(material) && isLight(material);
  if (isPlain(material)) {
    if (!geometry.hasAttribute('color')) fillAttribute(geometry, 'color', [1, 1, 1]);
    const { r, g, b } = glows ? material.emissive : material.color;
    const colors = geometry.getAttribute('color');
    for (let i = 0; i < colors.count; i++) colors.setXYZ(i, r * colors.getX(i), g * colors.getY(i), b * colors.getZ(i));
  }
  fillAttribute(geometry, 'role', [Number(wearsTeamColor(mesh)), Number(glows)]);

  const count = (source.index ?? places).count;
  const corners = Array.from({ length: count - (count % 3) }, (_, i) => source.index?.getX(i) ?? i);
  // A mirror turns triangles inside out.
  return geometry.setIndex(mesh.matrixWorld.determinant() < 0 ? corners.reverse() : corners);
}

function followBones(
  geometry: THREE.BufferGeometry,
  { skeleton, bindMatrix, geometry: source }: THREE.SkinnedMesh,
  indexOf: (node: THREE.Object3D, offset?: THREE.Matrix4) => number,
): void {
  const indexes = skeleton.bones.map((bone, i) =>
    indexOf(bone, skeleton.boneInverses[i]?.clone().multiply(bindMatrix)),
  );
  const joints = inFloats(source.getAttribute('skinIndex'));
  joints.array = joints.array.map((bone) => indexes[bone] ?? 0);
  geometry.setAttribute('joints', joints).setAttribute('weights', inFloats(source.getAttribute('skinWeight')));
}

function inFloats(from: THREE.BufferAttribute | THREE.InterleavedBufferAttribute): THREE.BufferAttribute {
  const { count, itemSize } = from;
  const valueAt = (_: unknown, i: number) => from.getComponent(Math.floor(i / itemSize), i % itemSize);
  return new THREE.BufferAttribute(new Float32Array(count * itemSize).map(valueAt), itemSize);
}
