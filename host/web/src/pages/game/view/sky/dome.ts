import * as THREE from 'three';
import { mergeGeometries, mergeVertices } from 'three/addons/utils/BufferGeometryUtils.js';
import { TAU } from '../../../../client/math.js';
import { noise } from '../noise.js';
import type { Daylight } from './daylight.js';

const STARS = 420;
const CLOUDS = 13;
const CLOUD_TURN_S = 2400;

/** Colours are worked out at the vertices, since without a GPU the sky's pixels are much of a frame. */
const VERTEX = /* glsl */ `
  uniform vec3 zenith, horizon, haze, cloud, fog, toSun;
  uniform float fogHeight, night;
  varying vec4 tone;
  varying vec2 place;
  float clearAt(vec3 way) { return smoothstep(0.0, fogHeight, way.y); }
  vec3 skyAt(vec3 way) {
    vec3 color = mix(zenith, horizon, pow(1.0 - clamp(way.y, 0.0, 0.999), 5.0));
    color = mix(color, haze, 0.8 * pow(max(0.001, dot(way, toSun)), 7.0));
    return mix(fog, color, clearAt(way));
  }
  void main() {
    vec3 way = normalize(mat3(modelMatrix) * position);
    place = uv * 2.0 - 1.0;
    vec4 color = COLOR;
    tone = vec4(mix(color.rgb * 12.92, 1.055 * pow(color.rgb, vec3(0.41666)) - 0.055, step(0.0031, color.rgb)), color.a);
    // Infinitely far away, so behind everything.
    gl_Position = (projectionMatrix * vec4(mat3(viewMatrix) * way, 1.0)).xyww;
    gl_PointSize = 1.0 + uv.x * 1.5;
  }
`;

const SUN =
  'vec4(tone.rgb, tone.a * max(1.0 - smoothstep(0.24, 0.27, length(place)), 0.5 * pow(max(0.0, 1.0 - length(place)), 2.0)))';
const MOON =
  'vec4(tone.rgb, tone.a * (1.0 - smoothstep(0.9, 1.0, length(place))) * (0.1 + 0.9 * smoothstep(0.75, 0.9, length(place - vec2(0.5, 0.25)))))';

/** The sky as it is seen: its colours, the sun, the moon, stars and clouds. */
export class Dome {
  readonly root = new THREE.Group();
  private readonly uniforms = {
    zenith: { value: new THREE.Color() },
    horizon: { value: new THREE.Color() },
    haze: { value: new THREE.Color() },
    cloud: { value: new THREE.Color() },
    fog: { value: new THREE.Color() },
    toSun: { value: new THREE.Vector3() },
    fogHeight: { value: 0 },
    night: { value: 0 },
  };
  private readonly sun = new THREE.Mesh(
    disc(0.3),
    this.material('vec4(mix(haze, vec3(1.0, 0.97, 0.85), 0.65), clearAt(way + vec3(0.0, 0.04, 0.0)))', SUN),
  );
  private readonly moon = new THREE.Mesh(
    disc(0.075),
    this.material('vec4(0.9, 0.93, 1.0, night * clearAt(way))', MOON),
  );
  private readonly stars = new THREE.Points(
    stars(),
    this.material('vec4(0.85, 0.9, 1.0, night * uv.y * clearAt(way))'),
  );
  private readonly clouds = new THREE.Mesh(
    clouds(),
    this.material('vec4(mix(skyAt(way), cloud, (0.62 + 0.3 * normal.y) * clearAt(way)), 1.0)'),
  );

  constructor() {
    const vault = new THREE.Mesh(new THREE.SphereGeometry(1, 28, 36), this.material('vec4(skyAt(way), 1.0)'));
    vault.material.side = THREE.BackSide;
    // Drawn last of the solid things, it costs only the pixels that they leave.
    vault.material.transparent = false;
    vault.renderOrder = 1;
    [this.stars, this.sun, this.moon, this.clouds].forEach((layer, index) => (layer.renderOrder = index - 10));
    this.root.add(vault, this.stars, this.sun, this.moon, this.clouds);
    for (const layer of this.root.children) layer.frustumCulled = false;
  }

  show(daylight: Daylight, seconds: number): void {
    const { uniforms } = this;
    const { toSun, fogFar } = daylight;
    for (const name of ['zenith', 'horizon', 'haze', 'cloud', 'fog'] as const)
      uniforms[name].value.copy(daylight[name]);
    uniforms.toSun.value.copy(toSun);
    // Thick fog climbs the sky.
    uniforms.fogHeight.value = Math.max(0.08, 2 * (30 / fogFar) ** 1.3);
    uniforms.night.value = 1 - THREE.MathUtils.smoothstep(toSun.y, -0.25, 0);
    this.sun.lookAt(toSun);
    this.moon.lookAt(toSun.clone().negate());
    this.sun.visible = toSun.y > -0.15;
    this.moon.visible = this.stars.visible = uniforms.night.value > 0;
    this.clouds.rotation.y = (seconds / CLOUD_TURN_S) * TAU;
  }

  private material(color: string, pixel = 'tone'): THREE.ShaderMaterial {
    return new THREE.ShaderMaterial({
      uniforms: this.uniforms,
      vertexShader: VERTEX.replace('COLOR', color),
      fragmentShader: `varying vec4 tone; varying vec2 place; void main() { gl_FragColor = ${pixel}; }`,
      transparent: true,
      depthWrite: false,
    });
  }
}

/** A square towards +z that faces the middle. */
function disc(width: number): THREE.BufferGeometry {
  return new THREE.PlaneGeometry(width, width).rotateY(Math.PI).translate(0, 0, 1);
}

/** Each star's `uv` is its size and its brightness. */
function stars(): THREE.BufferGeometry {
  const points = Array.from({ length: STARS }, (_, i) =>
    new THREE.Vector3().setFromSphericalCoords(1, Math.acos(noise(i, 1)), noise(i, 2) * TAU),
  );
  const looks = points.flatMap((_, i) => [noise(i, 3) ** 3, 0.35 + 0.65 * noise(i, 4)]);
  return new THREE.BufferGeometry()
    .setFromPoints(points)
    .setAttribute('uv', new THREE.Float32BufferAttribute(looks, 2));
}

/** Rows of puffs, with a flat underside. */
function clouds(): THREE.BufferGeometry {
  const puffs = Array.from({ length: CLOUDS }, (_, i) => {
    const size = 0.035 + 0.035 * noise(i, 5);
    const height = 0.12 + 0.42 * noise(i, 6) ** 2;
    const bearing = ((i + 0.7 * noise(i, 7)) / CLOUDS) * TAU;
    return [-1.6, 1.5, 0.6, -0.5].map((along, puff) => {
      const radius = size * (1.25 - 0.35 * Math.abs(along)) * (0.8 + 0.4 * noise(i, 8 + puff));
      const outline = new THREE.CircleGeometry(radius, 8, 0, Math.PI);
      const places = outline.getAttribute('position');
      // Lighter towards the cloud's top.
      for (let v = 0; v < places.count; v++)
        outline.getAttribute('normal').setXYZ(v, 0, (2 * places.getY(v)) / size - 1, 0);
      const normals = outline.getAttribute('normal').clone();
      return outline
        .scale(1.25, 0.8, 1)
        .translate(along * size, height, -1)
        .rotateY(bearing)
        .setAttribute('normal', normals);
    });
  });
  return mergeVertices(mergeGeometries(puffs.flat()));
}
