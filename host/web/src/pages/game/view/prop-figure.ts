import * as THREE from 'three';
import type { PropKind, ShownEntity, Vec3 } from '../../../client/index.js';
import { AXES, perAxis, scale } from '../../../client/math.js';
import { block, Kit, orient, shade, type Figure, type Piece } from './figure.js';

/** The built-in prop: a crate if it is solid, else a spinning gem that asks to be picked up. */
export class PropFigure implements Figure {
  private readonly kit = new Kit();
  readonly root = new THREE.Group();
  readonly materials = [this.kit.material];
  private readonly mesh: THREE.Mesh;
  private age = 0;

  constructor(
    private readonly kind: PropKind,
    color: string,
  ) {
    const gem = () => new THREE.OctahedronGeometry(0.7).scale(...kind.size);
    this.mesh = this.kit.mesh(kind.solid ? crate(kind.size, color) : [[gem(), color]]);
    this.root.add(this.mesh);
  }

  pose(entity: ShownEntity, seconds: number): void {
    orient(this.root, entity.rotation);
    if (this.kind.solid) return;
    this.age += seconds;
    this.mesh.rotation.y = this.age * 2;
    this.mesh.position.y = 0.3 + Math.sin(this.age * 3) * 0.1;
  }

  dispose(): void {
    this.kit.dispose();
  }
}

/** A box with a batten along each of its twelve edges. */
function crate(size: Vec3, color: string): Piece[] {
  const batten = Math.min(...size) * 0.13;
  const battens = AXES.flatMap((axis) =>
    [0, 1, 2, 3].map((corner) => {
      const side = (i: number) => ((i === (axis + 1) % 3 ? corner & 1 : corner & 2) ? 1 : -1);
      const at = perAxis((i) => (i === axis ? 0 : (side(i) * (size[i] - batten)) / 2));
      const extent = perAxis((i) => (i === axis ? size[i] : batten));
      return block(extent, at, shade(color, 0.55));
    }),
  );
  return [block(scale(size, 0.94), [0, 0, 0], color), ...battens];
}
