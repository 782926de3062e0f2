import * as THREE from 'three';
import type { PropKind, ShownEntity } from '../../../client/index.js';
import type { Figure } from './figure.js';

const RINGS = 3;
const RISE_M = 1.6;
const RISES_PER_SECOND = 0.8;
const GLOW = '#6dffd2';

/** A jump pad: the prop as it would look anyway, with an arrow over it and rings that rise the way that it throws. */
export class PadFigure implements Figure {
  readonly root: THREE.Object3D;
  readonly materials: Figure['materials'];
  private readonly rings: THREE.Mesh<THREE.BufferGeometry, THREE.MeshBasicMaterial>[];
  private readonly arrow: THREE.Mesh<THREE.BufferGeometry, THREE.MeshBasicMaterial>;
  private readonly top: number;
  private age = 0;

  constructor(
    private readonly body: Figure,
    { size: [width, height, length] }: PropKind,
  ) {
    const radius = Math.min(width, length) * 0.42;
    const glowing = (geometry: THREE.BufferGeometry) =>
      new THREE.Mesh(geometry, new THREE.MeshBasicMaterial({ color: GLOW, transparent: true, depthWrite: false }));
    const ring = new THREE.TorusGeometry(radius, 0.05, 4, 28).rotateX(Math.PI / 2);
    this.rings = Array.from({ length: RINGS }, () => glowing(ring));
    this.arrow = glowing(new THREE.ConeGeometry(Math.min(0.35, radius / 2), 0.5, 4));
    this.top = height / 2;
    this.materials = body.materials;
    this.root = body.root.add(this.arrow, ...this.rings);
  }

  pose(entity: ShownEntity, seconds: number): void {
    this.body.pose(entity, seconds);
    this.age += seconds;
    this.rings.forEach((ring, index) => {
      const share = (this.age * RISES_PER_SECOND + index / RINGS) % 1;
      ring.position.y = this.top + share * RISE_M;
      ring.material.opacity = 1 - share;
    });
    this.arrow.position.y = this.top + 0.6 + Math.abs(Math.sin(this.age * 4)) * 0.3;
    this.arrow.rotation.y = this.age;
  }

  dispose(): void {
    this.body.dispose();
    for (const { geometry, material } of [this.arrow, ...this.rings]) {
      geometry.dispose();
      material.dispose();
    }
  }
}
