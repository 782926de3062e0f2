import * as THREE from 'three';
import { FullScreenQuad } from 'three/addons/postprocessing/Pass.js';
import { Batches, type Painted } from './batches.js';

/** In CSS pixels. */
const LINE_WIDTH = 2.5;

const VERTEX = /* glsl */ `
  varying vec2 vPlace;
  void main() {
    vPlace = uv;
    gl_Position = vec4(position.xy, 0.0, 1.0);
  }
`;

const FRAGMENT = /* glsl */ `
  uniform sampler2D mask;
  uniform vec2 reach;
  varying vec2 vPlace;
  void main() {
    vec4 near = vec4(0.0);
    for (int tap = 0; tap < 12; tap++) {
      // Every third looks half as far, or the line would stand off a thin limb.
      float angle = 0.5236 * float(tap);
      near += texture2D(mask, vPlace + reach * vec2(cos(angle), sin(angle)) * (tap % 3 == 1 ? 0.5 : 1.0));
    }
    float alpha = min(1.0, near.a) * (1.0 - texture2D(mask, vPlace).a);
    if (alpha < 0.01) discard;
    gl_FragColor = vec4(near.rgb / near.a, alpha);
    #include <colorspace_fragment>
  }
`;

/** Lines round figures, which show through walls: their silhouettes are drawn off the screen, and traced on to it. */
export class Outlines {
  private readonly batches = new Batches('mask');
  private readonly mask = new THREE.WebGLRenderTarget();
  private readonly reach = new THREE.Vector2();
  private readonly tracer = new FullScreenQuad(
    new THREE.ShaderMaterial({
      uniforms: { mask: { value: this.mask.texture }, reach: { value: this.reach } },
      vertexShader: VERTEX,
      fragmentShader: FRAGMENT,
      transparent: true,
      depthTest: false,
    }),
  );

  /** Each line has its figure's main colour. */
  render(renderer: THREE.WebGLRenderer, camera: THREE.Camera, figures: Painted[]): void {
    if (figures.length === 0) return;
    this.batches.draw(figures);
    const size = renderer.getSize(new THREE.Vector2());
    this.reach.set(LINE_WIDTH, LINE_WIDTH).divide(size);
    size.multiplyScalar(Math.min(1, renderer.getPixelRatio())).ceil();
    this.mask.setSize(size.x, size.y);

    const usualAlpha = renderer.getClearAlpha();
    renderer.setRenderTarget(this.mask);
    renderer.setClearAlpha(0);
    renderer.clear();
    renderer.render(this.batches.root, camera);
    renderer.setRenderTarget(null);
    renderer.setClearAlpha(usualAlpha);
    this.tracer.render(renderer);
  }
}
