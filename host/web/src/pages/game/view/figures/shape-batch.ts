import * as THREE from 'three';
import { capacityFor, FLASH_GLSL, LEAST_GLOW_GLSL, washGlsl, type Pass } from './drawing.js';
import type { Paint } from './figure.js';
import type { Part, Shape } from './shape.js';

/** What each instance has besides its matrix: three floats apiece. */
const ATTRIBUTES = ['paintMain', 'paintSecond', 'paintThird', 'mood'];
const STRIDE = 3 * ATTRIBUTES.length;

const DECLARATIONS = `attribute vec4 role; attribute vec3 ${ATTRIBUTES.join()}; varying vec3 vGlow;`;

const PAINTING = /* glsl */ `
  vColor.rgb *= 1.0 - role.x - role.y - role.z + role.x * paintMain + role.y * paintSecond + role.z * paintThird;
  vColor.rgb = ${washGlsl('vColor.rgb', 'paintMain', 'mood.x')} * mood.z;
  vGlow = vColor.rgb * max(${LEAST_GLOW_GLSL}, role.w) + mood.y * ${FLASH_GLSL};
`;

const SOLID = painted(new THREE.MeshLambertMaterial(), PAINTING);
const GLASS = painted(new THREE.MeshLambertMaterial({ transparent: true, opacity: 0.55 }), PAINTING);
const MASK = painted(new THREE.MeshBasicMaterial(), 'vColor.rgb = paintMain;');

/** Draws all parts of one shape in one call, however many figures they belong to. */
export class ShapeBatch {
  readonly root = new THREE.Group();
  private buffers: { mesh: THREE.InstancedMesh; paints: THREE.InstancedInterleavedBuffer } | null = null;

  constructor(
    private readonly shape: Shape,
    private readonly pass: Pass,
  ) {}

  draw(parts: { node: Part; paint: Paint }[]): void {
    this.root.visible = parts.length > 0;
    if (parts.length === 0) return;
    const { mesh, paints } = this.withRoomFor(parts.length);
    parts.forEach(({ node, paint }, index) => {
      const start = index * STRIDE;
      paint.main.toArray(paints.array, start);
      paint.second.toArray(paints.array, start + 3);
      paint.third.toArray(paints.array, start + 6);
      paints.array.set([paint.wash, paint.flash, paint.brightness], start + 9);
      mesh.setMatrixAt(index, node.matrixWorld);
    });
    mesh.count = parts.length;
    mesh.instanceMatrix.needsUpdate = paints.needsUpdate = true;
  }

  private withRoomFor(count: number) {
    const { buffers: old, shape, pass } = this;
    if (old && count <= old.paints.count) return old;
    old?.mesh.removeFromParent().dispose();
    old?.mesh.geometry.dispose();
    const capacity = capacityFor(count);
    const paints = new THREE.InstancedInterleavedBuffer(new Float32Array(capacity * STRIDE), STRIDE);
    const geometry = shape.geometry.clone();
    ATTRIBUTES.forEach((name, i) =>
      geometry.setAttribute(name, new THREE.InterleavedBufferAttribute(paints, 3, 3 * i)),
    );
    const lit = shape.glass ? GLASS : SOLID;
    const mesh = new THREE.InstancedMesh(geometry, pass === 'mask' ? MASK : lit, capacity);
    mesh.frustumCulled = false;
    mesh.castShadow = pass === 'world' && !shape.glass;
    mesh.receiveShadow = true;
    this.root.add(mesh);
    return (this.buffers = { mesh, paints });
  }
}

function painted(material: THREE.Material, painting: string): THREE.Material {
  material.vertexColors = true;
  material.customProgramCacheKey = () => painting;
  material.onBeforeCompile = (shader) => {
    shader.vertexShader = `${DECLARATIONS}\n${shader.vertexShader}`.replace(
      '#include <color_vertex>',
      `$&\n${painting}`,
    );
    shader.fragmentShader = `varying vec3 vGlow;\n${shader.fragmentShader}`.replace(
      '#include <emissivemap_fragment>',
      'totalEmissiveRadiance = vGlow;',
    );
  };
  return material;
}
