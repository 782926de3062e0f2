import * as THREE from 'three';

/**
 * A halo, a puff and a flake face the camera. A pool and a ring lie flat. A streak, which is pointed, and a band, which
 * isn't, reach from one place to another.
 */
export const FORMS = ['halo', 'puff', 'flake', 'pool', 'ring', 'streak', 'band'] as const;
export type Form = (typeof FORMS)[number];

const COMMON = /* glsl */ `
  ${FORMS.map((form, index) => `const int ${form.toUpperCase()} = ${index};`).join(' ')}
  varying vec2 vCorner;
  varying vec4 vTone;
  flat varying vec3 vStyle;
  varying float vDepth;
`;

const VERTEX = /* glsl */ `
  attribute vec4 start, end, tone, style;
  // Of its distance. Thinner, a line would fall between the pixels.
  const float LEAST_WIDTH = 0.0018;
  void main() {
    int form = int(style.x);
    float radius = start.w;
    vec2 corner = position.xy;
    vec3 place = (viewMatrix * vec4(start.xyz, 1.0)).xyz;
    vCorner = corner;
    vTone = tone;
    vStyle = style.xyz;
    if (form >= STREAK) {
      vec3 other = (viewMatrix * vec4(end.xyz, 1.0)).xyz;
      vec3 side = cross(other - place, place);
      float taper = corner.x > 0.0 ? end.w : 1.0;
      if (corner.x > 0.0) place = other;
      place += side / max(length(side), 1e-9) * corner.y * max(radius * taper, LEAST_WIDTH * length(place));
      vTone.a *= taper;
    } else if (form >= POOL) {
      place += mat3(viewMatrix) * vec3(corner.x, 0.0, corner.y) * radius;
    } else {
      float away = length(place);
      // It thins out round the camera, and doesn't blind it.
      vTone.a *= smoothstep(0.3 * radius, 1.5 * radius, away);
      if (form == FLAKE) {
        corner.y *= 0.15 + 0.6 * abs(sin(1.7 * style.z));
        corner = mat2(cos(style.z), sin(style.z), -sin(style.z), cos(style.z)) * corner;
      }
      place.xy += corner * radius;
      // Nearer and smaller, it looks the same, but the ground cuts less off it.
      place *= max(0.5, 1.0 - 0.5 * radius / away);
    }
    vDepth = -place.z;
    gl_Position = projectionMatrix * vec4(place, 1.0);
  }
`;

const FRAGMENT = /* glsl */ `
  uniform float fogNear, fogFar;
  void main() {
    int form = int(vStyle.x);
    float outward = length(vCorner);
    float cover = 1.0;
    vec3 color = vTone.rgb;
    if (form == HALO || form == POOL) {
      cover = 1.0 - smoothstep(0.0, 1.0, outward);
      cover *= 0.4 + 0.6 * cover;
    } else if (form == PUFF) {
      float angle = atan(vCorner.y, vCorner.x + 1e-6) + vStyle.z;
      float rim = 0.88 + 0.07 * sin(3.0 * angle) + 0.05 * sin(5.0 * angle + 2.0 * vStyle.z);
      cover = 1.0 - smoothstep(0.55 * rim, rim, outward);
      color *= 0.85 + 0.3 * vCorner.y;
    } else if (form == RING) {
      cover = smoothstep(0.7, 0.92, outward) * (1.0 - smoothstep(0.92, 1.0, outward));
    } else if (form >= STREAK) {
      float across = form == STREAK ? outward : abs(vCorner.y);
      cover = 1.0 - smoothstep(0.25, 1.0, across);
      color = mix(color, vec3(1.0), 0.5 * vStyle.y * (1.0 - smoothstep(0.0, 0.35, across)));
    }
    cover *= vTone.a * smoothstep(0.2, 0.8, vDepth) * (1.0 - smoothstep(fogNear, fogFar, vDepth));
    gl_FragColor = vec4(color, 1.0);
    #include <colorspace_fragment>
    // With its alpha multiplied in, one way of blending both covers and adds.
    gl_FragColor = vec4(gl_FragColor.rgb, 1.0 - vStyle.y) * cover;
  }
`;

export function spriteMaterial(): THREE.Material {
  return new THREE.ShaderMaterial({
    uniforms: THREE.UniformsUtils.clone(THREE.UniformsLib.fog),
    vertexShader: COMMON + VERTEX,
    fragmentShader: COMMON + FRAGMENT,
    fog: true,
    transparent: true,
    premultipliedAlpha: true,
    depthWrite: false,
    side: THREE.DoubleSide,
    forceSinglePass: true,
  });
}
