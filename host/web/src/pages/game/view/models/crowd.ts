/**
 * Draws all copies of one model, each in a pose and a paint of its own, in one call for each of its skins.
 *
 * three.js skins one mesh at a time. Here each copy has a run of texels in one texture, which the vertex shader finds by
 * the instance's number: two for its paint, and then four for each joint's matrix in the world.
 */

import * as THREE from 'three';
import { capacityFor, FLASH_GLSL, LEAST_GLOW_GLSL, washGlsl, type Pass } from '../figures/drawing.js';
import type { Paint } from '../figures/figure.js';
import { isMesh } from '../gltf.js';
import type { Puppet } from './puppet.js';
import type { Rig, Skin } from './rig.js';

const TEXTURE_WIDTH = 1024;
const PAINT_TEXELS = 2;

const VARYINGS = 'varying vec3 vMain, vMood; varying vec2 vRole;';

const VERTEX_HEAD = /* glsl */ `
  uniform highp sampler2D poses;
  uniform int texelsPerCopy;
  attribute vec4 joints, weights;
  attribute vec2 role;
  ${VARYINGS}
  vec4 ownTexel(int index) {
    int at = gl_InstanceID * texelsPerCopy + index;
    return texelFetch(poses, ivec2(at % ${TEXTURE_WIDTH}, at / ${TEXTURE_WIDTH}), 0);
  }
  mat4 jointMatrix(float joint) {
    int at = ${PAINT_TEXELS} + 4 * int(joint);
    return mat4(ownTexel(at), ownTexel(at + 1), ownTexel(at + 2), ownTexel(at + 3));
  }
  void main() {
    vMain = ownTexel(0).rgb;
    vMood = ownTexel(1).rgb;
    vRole = role;
    mat4 pose = weights.x * jointMatrix(joints.x);
    if (weights.x < 1.0) {
      pose += weights.y * jointMatrix(joints.y) + weights.z * jointMatrix(joints.z) + weights.w * jointMatrix(joints.w);
    }
`;

const POSED_NORMAL = /* glsl */ `
  objectNormal = normalize(transpose(inverse(mat3(pose))) * objectNormal);
  #ifdef USE_TANGENT
    objectTangent = normalize(mat3(pose) * objectTangent);
  #endif
`;

const PAINTING = /* glsl */ `
  diffuseColor.rgb *= mix(vec3(1.0), vMain, vRole.x);
  diffuseColor.rgb = ${washGlsl('diffuseColor.rgb', 'vMain', 'vMood.x')} * vMood.z;
`;

const GLOWING = /* glsl */ `
  totalEmissiveRadiance *= vMood.z;
  totalEmissiveRadiance += diffuseColor.rgb * max(${LEAST_GLOW_GLSL}, vRole.y) + vMood.y * ${FLASH_GLSL};
`;

export class Crowd {
  readonly root = new THREE.Group();
  private readonly texelsPerCopy: number;
  private readonly poses = { value: new THREE.DataTexture() };
  private readonly dressed: (Skin & { depth: THREE.Material })[];
  private meshes: THREE.InstancedMesh[] = [];
  private texels = new Float32Array();
  private capacity = 0;

  constructor(
    private readonly rig: Rig,
    private readonly pass: Pass,
  ) {
    this.texelsPerCopy = PAINT_TEXELS + 4 * rig.joints.length;
    this.dressed = rig.skins.map((skin) => ({
      ...skin,
      material:
        pass === 'mask'
          ? this.posed(new THREE.MeshBasicMaterial({ side: THREE.DoubleSide }), 'diffuseColor = vec4(vMain, 1.0);')
          : this.posed(skin.material.clone(), PAINTING),
      depth: this.posed(new THREE.MeshDepthMaterial(), ''),
    }));
  }

  /** The puppets' world matrices must be up to date. */
  draw(copies: { node: Puppet; paint: Paint }[]): void {
    this.root.visible = copies.length > 0;
    if (copies.length === 0) return;
    if (copies.length > this.capacity) this.grow(capacityFor(copies.length));
    const matrix = new THREE.Matrix4();
    copies.forEach(({ node: puppet, paint }, copy) => {
      const start = 4 * copy * this.texelsPerCopy;
      paint.main.toArray(this.texels, start);
      this.texels.set([paint.wash, paint.flash, paint.brightness], start + 4);
      this.rig.joints.forEach(({ node, offset }, joint) => {
        matrix.multiplyMatrices(puppet.own(node).matrixWorld, offset);
        matrix.toArray(this.texels, start + 4 * (PAINT_TEXELS + 4 * joint));
      });
    });
    this.poses.value.needsUpdate = true;
    this.meshes.forEach((mesh, index) => {
      const morphed = this.dressed[index]?.morphed;
      copies.forEach(({ node }, copy) => {
        const own = morphed && node.own(morphed);
        // The first of these calls makes a texture with a row for each of the mesh's `count`, which is still its capacity.
        if (isMesh(own)) mesh.setMorphAt(copy, own);
      });
      if (mesh.morphTexture) mesh.morphTexture.needsUpdate = true;
      mesh.count = copies.length;
    });
  }

  private grow(capacity: number): void {
    const height = Math.ceil((capacity * this.texelsPerCopy) / TEXTURE_WIDTH);
    this.capacity = capacity;
    this.texels = new Float32Array(4 * TEXTURE_WIDTH * height);
    this.poses.value.dispose();
    this.poses.value = new THREE.DataTexture(this.texels, TEXTURE_WIDTH, height, THREE.RGBAFormat, THREE.FloatType);
    for (const mesh of this.meshes) mesh.removeFromParent().dispose();
    this.meshes = this.dressed.map(({ geometry, material, depth }) => {
      const mesh = new THREE.InstancedMesh(geometry, material, capacity);
      mesh.customDepthMaterial = depth;
      mesh.frustumCulled = false;
      mesh.castShadow = this.pass === 'world' && !material.transparent;
      mesh.receiveShadow = true;
      this.root.add(mesh);
      return mesh;
    });
  }

  private posed(material: THREE.Material, painting: string): THREE.Material {
    material.forceSinglePass = true;
    material.customProgramCacheKey = () => `crowd ${painting}`;
    material.onBeforeCompile = (shader) => {
      Object.assign(shader.uniforms, { poses: this.poses, texelsPerCopy: { value: this.texelsPerCopy } });
      shader.vertexShader = shader.vertexShader
        .replace('void main() {', VERTEX_HEAD)
        .replace('#include <skinnormal_vertex>', POSED_NORMAL)
        .replace('#include <skinning_vertex>', 'transformed = (pose * vec4(transformed, 1.0)).xyz;');
      shader.fragmentShader = `${VARYINGS}\n${shader.fragmentShader}`
        .replace('#include <color_fragment>', `$&\n${painting}`)
        .replace('#include <emissivemap_fragment>', `$&${GLOWING}`);
    };
    return material;
  }
}
