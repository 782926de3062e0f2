import * as THREE from 'three';
import { TICKS_PER_SECOND, type LastingOf, type Show } from '../../../../client/index.js';
import { darknessOf, daylightOf, fade } from './daylight.js';
import { Dome } from './dome.js';

/** Half the width of the square round the player in which shadows fall. */
const SHADOW_REACH_M = 48;
const SHADOW_TEXELS = 2048;
/** The light comes from no lower than this slope, or one wall would shade the whole map. */
const LOWEST_LIGHT = 0.36;
/** The light turns in steps of this many radians, since shadows shimmer while it does. */
const LIGHT_STEP = 0.004;

/** The sky, the fog and the light, as the mission has set them. */
export class Sky {
  readonly root = new THREE.Group();
  readonly fog = new THREE.Fog('#fff');
  show: Show | null = null;
  private readonly dome = new Dome();
  private readonly light = new THREE.DirectionalLight();
  private readonly ambient = new THREE.HemisphereLight();
  private readonly toLight = new THREE.Vector3(0, -1, 0);
  private setting: LastingOf<'sky'> | null = null;
  private shown = daylightOf(null);
  private from = this.shown;
  private to = this.shown;

  constructor() {
    const { shadow } = this.light;
    shadow.mapSize.setScalar(SHADOW_TEXELS);
    shadow.normalBias = 0.05;
    const reach = SHADOW_REACH_M;
    Object.assign(shadow.camera, { left: -reach, right: reach, top: reach, bottom: -reach, far: 320 });
    this.root.add(this.dome.root, this.light, this.light.target, this.ambient);
    this.follow(0);
  }

  /** From 0 by day to 1 at night. */
  get darkness(): number {
    return darknessOf(this.shown);
  }

  /** Call for each new renderer: the shadows' picture belonged to the last. */
  castShadows(casts: boolean): void {
    this.light.castShadow = casts;
    this.light.shadow.dispose();
    this.light.shadow.map = null;
  }

  follow(tick: number): void {
    const setting = this.show?.sky ?? null;
    if (setting !== this.setting) {
      this.from = this.shown;
      this.to = daylightOf(setting);
      this.setting = setting;
    }
    const share = setting && this.show && setting.fadeS > 0 ? this.show.ageOf(setting, tick) / setting.fadeS : 1;
    const daylight = (this.shown = fade(this.from, this.to, share));
    this.dome.show(
      daylight,
      setting && this.show ? setting.sinceTick / TICKS_PER_SECOND + this.show.ageOf(setting, tick) : 0,
    );
    this.fog.color.copy(daylight.fog);
    this.fog.near = daylight.fogNear;
    this.fog.far = daylight.fogFar;
    this.ambient.color.copy(daylight.above);
    this.ambient.groundColor.copy(daylight.below);
    this.ambient.intensity = daylight.ambient;
    this.light.color.copy(daylight.light);

    // The moon takes over from the sun after dusk, while neither gives any light.
    const pastDusk = -0.13 - daylight.toSun.y;
    this.light.intensity = daylight.direct * Math.min(1, Math.abs(pastDusk) / 0.05);
    const toLight = daylight.toSun.clone().multiplyScalar(pastDusk > 0 ? -1 : 1);
    toLight.setY(Math.max(LOWEST_LIGHT, toLight.y)).normalize();
    if (toLight.angleTo(this.toLight) > LIGHT_STEP) this.toLight.copy(toLight);
  }

  /** Moves the shadows' square with the camera, by whole texels so that their edges don't crawl. */
  aimLight(camera: THREE.Camera): void {
    const ahead = camera.getWorldDirection(new THREE.Vector3()).setY(0);
    const focus = ahead.multiplyScalar(SHADOW_REACH_M * 0.6).add(camera.position);
    const lightward = new THREE.Matrix4().lookAt(this.toLight, new THREE.Vector3(), THREE.Object3D.DEFAULT_UP);
    const texel = (2 * SHADOW_REACH_M) / SHADOW_TEXELS;
    focus.applyMatrix4(lightward.clone().transpose()).divideScalar(texel).round().multiplyScalar(texel);
    this.light.target.position.copy(focus.applyMatrix4(lightward));
    this.light.position.copy(focus).addScaledVector(this.toLight, 180);
  }
}
