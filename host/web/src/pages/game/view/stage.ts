import * as THREE from 'three';
import { qualityChoice, ResolutionGovernor, wantsLowQuality } from './quality.js';

const HORIZON = new THREE.Color('#e6ddd0');
const ZENITH = new THREE.Color('#3f86d8');
const TO_SUN = new THREE.Vector3(0.55, 0.72, 0.42).normalize();
/** Half the width of the square round the player in which shadows fall. */
const SHADOW_REACH_M = 48;
const SHADOW_TEXELS = 2048;
const FAR_M = 700;

/** The canvas, the sky and the light. Throws where there is no WebGL 2. */
export class Stage {
  readonly low = wantsLowQuality();
  readonly scene = new THREE.Scene();
  readonly camera = new THREE.PerspectiveCamera(62, 1, 0.15, FAR_M);
  private readonly renderer = new THREE.WebGLRenderer({ antialias: !this.low, powerPreference: 'high-performance' });
  private readonly governor = qualityChoice() === 'high' ? null : new ResolutionGovernor();
  private readonly sun = new THREE.DirectionalLight('#ffeccf', 2.1);
  private readonly sky = skyDome();

  constructor() {
    this.renderer.shadowMap.enabled = !this.low;
    this.sun.castShadow = true;
    this.sun.shadow.mapSize.setScalar(SHADOW_TEXELS);
    this.sun.shadow.normalBias = 0.04;
    const reach = SHADOW_REACH_M;
    Object.assign(this.sun.shadow.camera, { left: -reach, right: reach, top: reach, bottom: -reach, far: 320 });
    this.scene.fog = new THREE.Fog(HORIZON, 60, 380);
    this.scene.add(this.sky, this.sun, this.sun.target, new THREE.HemisphereLight('#d3e3ff', '#b5a690', 1.75));
    addEventListener('resize', () => this.resize());
    this.resize();
  }

  get canvas(): HTMLCanvasElement {
    return this.renderer.domElement;
  }

  /** Compiles the scene's shaders now, so that the first frames of play don't stutter. */
  warmUp(): void {
    this.renderer.compile(this.scene, this.camera);
  }

  render(seconds: number): void {
    if (this.governor?.frameTook(seconds)) this.resize();
    this.sky.position.copy(this.camera.position);
    this.aimSun();
    this.renderer.render(this.scene, this.camera);
  }

  /** Moves the shadows' square with the camera, by whole texels so that their edges don't crawl. */
  private aimSun(): void {
    const ahead = this.camera.getWorldDirection(new THREE.Vector3()).setY(0);
    const focus = ahead.multiplyScalar(SHADOW_REACH_M * 0.6).add(this.camera.position);
    const sunward = new THREE.Matrix4().lookAt(TO_SUN, new THREE.Vector3(), THREE.Object3D.DEFAULT_UP);
    const texel = (2 * SHADOW_REACH_M) / SHADOW_TEXELS;
    focus.applyMatrix4(sunward.clone().transpose()).divideScalar(texel).round().multiplyScalar(texel);
    this.sun.target.position.copy(focus.applyMatrix4(sunward));
    this.sun.position.copy(focus).addScaledVector(TO_SUN, 180);
  }

  private resize(): void {
    this.renderer.setPixelRatio(Math.min(devicePixelRatio, this.low ? 1 : 2) * (this.governor?.scale ?? 1));
    this.renderer.setSize(innerWidth, innerHeight, false);
    this.camera.aspect = innerWidth / innerHeight;
    this.camera.updateProjectionMatrix();
  }
}

function skyDome(): THREE.Mesh {
  const geometry = new THREE.SphereGeometry(FAR_M * 0.95, 24, 32);
  const normals = geometry.getAttribute('normal');
  const colors = Array.from({ length: normals.count }, (_, i) => {
    const height = Math.max(0, normals.getY(i));
    return HORIZON.clone()
      .lerp(ZENITH, 1 - (1 - height) ** 5)
      .toArray();
  });
  geometry.setAttribute('color', new THREE.Float32BufferAttribute(colors.flat(), 3));
  const look = { vertexColors: true, side: THREE.BackSide, fog: false, depthWrite: false };
  // Drawn last of the solid things, it costs only the pixels that they leave.
  return Object.assign(new THREE.Mesh(geometry, new THREE.MeshBasicMaterial(look)), { renderOrder: 1 });
}
