import * as THREE from 'three';

const VARYING = 'varying vec3 vPanelPlace;';

const FRAGMENT = /* glsl */ `
  vec3 panelFacing = abs(cross(dFdx(vPanelPlace), dFdy(vPanelPlace)));
  // Weighted, or a wall at 45 degrees would flicker between two sets of lines.
  panelFacing *= vec3(1.0, 1.07, 0.96);
  bool panelFloor = panelFacing.y > max(panelFacing.x, panelFacing.z);
  vec2 panel = panelFloor ? vPanelPlace.xz / 2.0 : (panelFacing.x > panelFacing.z ? vPanelPlace.zy : vPanelPlace.xy) / 3.0;
  vec2 panelBlur = fwidth(panel) + 1e-5;
  vec2 panelLine = 1.0 - smoothstep(vec2(0.006), 0.006 + panelBlur, 0.5 - abs(fract(panel) - 0.5));
  float panelTone = fract(sin(dot(floor(panel), vec2(12.9898, 78.233))) * 437.585) - 0.5;
  float panelNear = 1.0 - smoothstep(0.02, 0.25, max(panelBlur.x, panelBlur.y));
  diffuseColor.rgb *= 1.0 + panelNear * (0.09 * panelTone - 0.14 * max(panelLine.x, panelLine.y));
`;

/**
 * Gives a material without a texture faint panels. On one flat colour, the eye can tell neither speed nor distance.
 * With `atRest`, a mesh's place in the map, they stay on that mesh as it moves.
 */
export function addPanelLines(material: THREE.Material, atRest?: THREE.Matrix4): void {
  if (!(material instanceof THREE.MeshStandardMaterial) || material.map) return;
  const matrix = atRest ? 'panelMatrix' : 'modelMatrix';
  material.customProgramCacheKey = () => matrix;
  material.onBeforeCompile = (shader) => {
    if (atRest) shader.uniforms.panelMatrix = { value: atRest };
    shader.vertexShader = `${VARYING}\nuniform mat4 panelMatrix;\n${shader.vertexShader}`.replace(
      '#include <project_vertex>',
      `$&\nvPanelPlace = (${matrix} * vec4(transformed, 1.0)).xyz;`,
    );
    shader.fragmentShader = `${VARYING}\n${shader.fragmentShader}`.replace(
      '#include <color_fragment>',
      `$&${FRAGMENT}`,
    );
  };
}
