import * as THREE from 'three';
import type { Vec3 } from '../../../client/index.js';
import { linesOf } from './wireframes.js';

export interface Drawing {
  /** Two to a line. */
  ends: Vec3[];
  /** Three to a triangle. */
  corners: Vec3[];
}

interface Look {
  color: string;
  faceOpacity: number;
  /** Of lines behind walls. */
  hiddenOpacity: number;
}

/** Lines and translucent faces of one colour. Its materials outlast each drawing, so no shader is compiled again. */
export class Sketch {
  readonly root = new THREE.Group();
  private readonly faces: THREE.Mesh;
  private readonly lines: THREE.LineSegments[];

  constructor(name: string, { color, faceOpacity, hiddenOpacity }: Look) {
    const material = new THREE.MeshBasicMaterial({
      color,
      opacity: faceOpacity,
      transparent: true,
      depthWrite: false,
      side: THREE.DoubleSide,
      // From afar, a few centimetres above a floor are too few for the depth buffer.
      polygonOffset: true,
      polygonOffsetFactor: -1,
      polygonOffsetUnits: -1,
    });
    this.faces = new THREE.Mesh(geometryOf([]), material);
    this.lines = linesOf(geometryOf([]), color, hiddenOpacity);
    this.root.add(this.faces, ...this.lines).name = name;
  }

  draw(drawings: Drawing[]): void {
    for (const { geometry } of [this.faces, ...this.lines]) geometry.dispose();
    this.faces.geometry = geometryOf(drawings.flatMap(({ corners }) => corners));
    const ends = geometryOf(drawings.flatMap(({ ends }) => ends));
    for (const lines of this.lines) lines.geometry = ends;
  }
}

function geometryOf(points: Vec3[]): THREE.BufferGeometry {
  return new THREE.BufferGeometry().setAttribute('position', new THREE.Float32BufferAttribute(points.flat(), 3));
}
