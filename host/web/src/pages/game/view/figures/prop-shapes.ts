import * as THREE from 'three';
import type { PropKind, Vec3 } from '../../../../client/index.js';
import { AXES, perAxis, scale } from '../../../../client/math.js';
import { block, main, second, shapeNamed, type Piece, type Shape } from './shape.js';

/** A prop without a model. A hull always has one, and a box that isn't solid is a gem. */
export function propShape({ shape, size, mass, solid }: PropKind): Shape {
  return shapeNamed(`prop ${[shape, size, mass > 0, solid].join()}`, () => {
    if (shape === 'ball') return mass > 0 ? ball(size[0] / 2) : boulder(size[0] / 2);
    if (shape === 'cylinder') return drum(size[0] / 2, size[1]);
    return solid || shape ? crate(size) : [[new THREE.OctahedronGeometry(0.7).scale(...size), main(1, 0.25)]];
  });
}

/** A box with a batten along each of its twelve edges. */
function crate(size: Vec3): Piece[] {
  const batten = Math.min(...size) * 0.13;
  const battens = AXES.flatMap((axis) =>
    [0, 1, 2, 3].map((corner) => {
      const side = (i: number) => ((i === (axis + 1) % 3 ? corner & 1 : corner & 2) ? 1 : -1);
      const at = perAxis((i) => (i === axis ? 0 : (side(i) * (size[i] - batten)) / 2));
      const extent = perAxis((i) => (i === axis ? size[i] : batten));
      return block(extent, at, main(0.55));
    }),
  );
  const body = perAxis((i) => size[i] - Math.min(...scale(size, 0.06)));
  return [block(body, [0, 0, 0], main()), ...battens];
}

/** A barrel with two hoops. A seam down its side and across its ends shows it turning. */
function drum(radius: number, height: number): Piece[] {
  const relief = Math.min(0.02, radius * 0.04, height * 0.04);
  const tube = (radius: number, height: number) => new THREE.CylinderGeometry(radius, radius, height, 24);
  const hoop = (y: number): Piece => [tube(radius, height * 0.08).translate(0, y * height, 0), main(0.45)];
  const seam = block([2 * radius - relief, height, radius * 0.1], [0, 0, 0], main(0.45));
  return [[tube(radius - relief, height - relief), main()], hoop(-0.3), hoop(0.3), seam];
}

/** A ball that stays where it is put is no toy. Its facets are enough to show a motion's turning. */
function boulder(radius: number): Piece[] {
  const geometry = new THREE.IcosahedronGeometry(radius, 1);
  geometry.computeVertexNormals();
  return [[geometry, main()]];
}

/** The triangles within this angle of an icosahedron's corner make a pentagon, when its edges are cut in six. */
const PATCH_RADIANS = 0.297;

/** A ball with twelve patches, or its rolling would not show. */
function ball(radius: number): Piece[] {
  const corners = pointsOf(new THREE.IcosahedronGeometry());
  const points = pointsOf(new THREE.IcosahedronGeometry(1, 5));
  const isPatch = points.map((_, index) => {
    const first = index - (index % 3);
    const middle = points.slice(first, first + 3).reduce((sum, point) => sum.add(point), new THREE.Vector3());
    return corners.some((corner) => corner.angleTo(middle) < PATCH_RADIANS);
  });
  const skin = (patch: boolean) => {
    const geometry = new THREE.BufferGeometry().setFromPoints(points.filter((_, index) => isPatch[index] === patch));
    return geometry.setAttribute('normal', geometry.getAttribute('position').clone()).scale(radius, radius, radius);
  };
  return [
    [skin(false), main()],
    [skin(true), second()],
  ];
}

function pointsOf(geometry: THREE.BufferGeometry): THREE.Vector3[] {
  const places = geometry.getAttribute('position');
  return Array.from({ length: places.count }, (_, index) => new THREE.Vector3().fromBufferAttribute(places, index));
}
