import * as THREE from 'three';
import { el } from '../../common/dom.js';
import { onPreference, preferences } from '../preferences.js';
import { ResolutionGovernor, wantsLowQuality } from './quality.js';
import { Sky } from './sky/sky.js';
import './stage.css';

const FAR_M = 700;

/** The canvas, the camera and the sky. Throws where there is no WebGL 2. */
export class Stage {
  /** Holds the canvas proper, which is replaced when the quality changes: anti-aliasing is fixed when one is made. */
  readonly canvas: HTMLElement = el('div', 'stage');
  readonly scene = new THREE.Scene();
  readonly camera = new THREE.PerspectiveCamera(62, 1, 0.15, FAR_M);
  readonly sky = new Sky();
  low = wantsLowQuality();
  private renderer = this.createRenderer();
  private governor = new ResolutionGovernor();

  constructor() {
    this.scene.fog = this.sky.fog;
    this.scene.add(this.sky.root);
    addEventListener('resize', () => this.resize());
    onPreference('graphics', () => this.changeQuality());
    this.resize();
  }

  /** Those of the last frame, shadows and outlines included. */
  get drawCalls(): number {
    return this.renderer.info.render.calls;
  }

  /** Compiles the scene's shaders now, so that the first frames of play don't stutter. */
  warmUp(): void {
    this.renderer.compile(this.scene, this.camera);
  }

  /** `over` draws on top of the scene. */
  render(seconds: number, over?: (renderer: THREE.WebGLRenderer) => void): void {
    if (preferences.graphics !== 'high' && this.governor.frameTook(seconds)) this.resize();
    this.sky.aimLight(this.camera);
    this.renderer.info.reset();
    this.renderer.clear();
    this.renderer.render(this.scene, this.camera);
    over?.(this.renderer);
  }

  private changeQuality(): void {
    this.governor = new ResolutionGovernor();
    if (this.low !== wantsLowQuality()) {
      this.low = !this.low;
      const old = this.renderer;
      this.renderer = this.createRenderer();
      // Geometries and materials refer to every renderer that has drawn them, so it would never be collected.
      old.dispose();
      old.forceContextLoss();
    }
    this.resize();
  }

  private createRenderer(): THREE.WebGLRenderer {
    const renderer = new THREE.WebGLRenderer({ antialias: !this.low, powerPreference: 'high-performance' });
    renderer.autoClear = renderer.info.autoReset = false;
    renderer.shadowMap.enabled = !this.low;
    this.sky.castShadows(!this.low);
    this.canvas.replaceChildren(renderer.domElement);
    return renderer;
  }

  private resize(): void {
    this.renderer.setPixelRatio(Math.min(devicePixelRatio, this.low ? 1 : 2) * this.governor.scale);
    this.renderer.setSize(innerWidth, innerHeight, false);
    this.camera.aspect = innerWidth / innerHeight;
    this.camera.updateProjectionMatrix();
  }
}
