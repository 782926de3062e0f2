import * as THREE from 'three';
import type { MapGeometry } from '../../../client/index.js';
import { materialsOf, meshesOf } from '../view/gltf.js';

const PIXELS = 1024;
/** Bounds the time that a detailed map takes to draw. */
const MOST_FACES = 20_000;

/** A map from above. Pixel (0, 0) is at `origin`, with x to the right and z down. */
export interface FloorPlan {
  image: HTMLCanvasElement;
  origin: { x: number; z: number };
  pixelsPerMetre: number;
}

interface Face {
  corners: THREE.Vector3[];
  area: number;
  height: number;
  color: THREE.Color;
}

/** Paints the upward faces, lowest first. Reading a picture back from WebGL instead would stall it. */
export function drawFloorPlan(map: THREE.Object3D, [min, max]: MapGeometry['bounds']): FloorPlan {
  const pixelsPerMetre = PIXELS / Math.max(1, max[0] - min[0], max[2] - min[2]);
  const image = Object.assign(document.createElement('canvas'), { width: PIXELS, height: PIXELS });
  const plan = { image, origin: { x: min[0], z: min[2] }, pixelsPerMetre };
  const pen = image.getContext('2d');
  if (!pen) return plan;
  const faces = upwardFaces(map, 1 / pixelsPerMetre ** 2).sort((a, b) => b.area - a.area);
  pen.setTransform(pixelsPerMetre, 0, 0, pixelsPerMetre, -min[0] * pixelsPerMetre, -min[2] * pixelsPerMetre);
  pen.lineWidth = 0.7 / pixelsPerMetre;
  pen.lineJoin = 'round';
  const ground = faces[0]?.height ?? 0;
  for (const { corners, color, height } of faces.slice(0, MOST_FACES).sort((a, b) => a.height - b.height)) {
    // Dark ground lets the dots show, and sets off what stands on it.
    const light = height - ground > 0.9 ? 0.55 : 0.16;
    pen.fillStyle = pen.strokeStyle = color.clone().addScalar(0.06).multiplyScalar(light).getStyle();
    pen.beginPath();
    for (const { x, z } of corners) pen.lineTo(x, z);
    pen.closePath();
    pen.fill();
    // Covers the seam between two faces.
    pen.stroke();
  }
  return plan;
}

function upwardFaces(map: THREE.Object3D, leastArea: number): Face[] {
  const faces: Face[] = [];
  map.updateMatrixWorld(true);
  for (const mesh of meshesOf(map)) {
    const [material] = materialsOf(mesh);
    const plain = material instanceof THREE.MeshStandardMaterial && !material.map;
    const color = plain ? material.color : new THREE.Color('#999');
    const { index } = mesh.geometry;
    const places = mesh.geometry.getAttribute('position');
    const corner = (i: number) =>
      new THREE.Vector3().fromBufferAttribute(places, index?.getX(i) ?? i).applyMatrix4(mesh.matrixWorld);
    const winding = Math.sign(mesh.matrixWorld.determinant());
    for (let i = 0; i + 2 < (index ?? places).count; i += 3) {
      const [a, b, c] = [corner(i), corner(i + 1), corner(i + 2)];
      const area = (winding * ((b.z - a.z) * (c.x - a.x) - (b.x - a.x) * (c.z - a.z))) / 2;
      if (area > leastArea) faces.push({ corners: [a, b, c], area, height: Math.max(a.y, b.y, c.y), color });
    }
  }
  return faces;
}
