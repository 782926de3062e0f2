/** Meshes of one flat colour each can be drawn together, whatever their colours, once those are in their vertices. */

import * as THREE from 'three';

/** Rougher than this, and no metal, a surface has no highlight worth its cost. */
const MATT_ROUGHNESS = 0.75;
/** A surface that gives off this much is a light, on which shading wouldn't show. */
const LIGHT_EMISSION = 0.3;

/** Opaque and without a texture. It is either a light, or gives off none. */
export function isPlain(material: THREE.Material): material is THREE.MeshStandardMaterial {
  if (!(material instanceof THREE.MeshStandardMaterial) || material.transparent || material.alphaTest > 0) return false;
  if (Object.values(material).some((value) => value instanceof THREE.Texture)) return false;
  return isLight(material) || emissionOf(material) === 0;
}

/** A blockout's `glow` gives off its own colour, however dark that is. */
export function isLight(material: THREE.MeshStandardMaterial): boolean {
  const emission = emissionOf(material);
  return emission >= LIGHT_EMISSION || (emission > 0 && material.emissive.equals(material.color));
}

/** The same for those that one `plainMaterial` can stand for. */
export function plainKey(material: THREE.MeshStandardMaterial): string {
  const { side, roughness, metalness } = material;
  return [side, ...(isMatt(material) ? [] : [roughness.toFixed(1), metalness.toFixed(1)])].join(' ');
}

export function plainMaterial(material: THREE.MeshStandardMaterial, hasNormals: boolean): THREE.Material {
  const { side, roughness, metalness } = material;
  const look = { side, vertexColors: true, flatShading: !hasNormals };
  return isMatt(material)
    ? new THREE.MeshLambertMaterial(look)
    : new THREE.MeshStandardMaterial({ ...look, roughness, metalness });
}

const emissionOf = ({ emissive: { r, g, b }, emissiveIntensity }: THREE.MeshStandardMaterial) =>
  Math.max(r, g, b) * emissiveIntensity;

const isMatt = (material: THREE.MeshStandardMaterial) =>
  isLight(material) || (material.roughness >= MATT_ROUGHNESS && material.metalness < 0.2);
