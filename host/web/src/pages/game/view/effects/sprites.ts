import * as THREE from 'three';
import type { Vec3 } from '../../../../client/index.js';
import { distance } from '../../../../client/math.js';
import { FORMS, spriteMaterial, type Form } from './sprite-material.js';

export const MOST_SPRITES = 2048;
/** How many times over a frame's sprites may cover the screen. Filling pixels is what they cost. */
export const MOST_SCREENS = 24;
/** A sprite whose radius is this share of its distance about fills the screen. */
const FILLING_SLOPE = 0.7;
/** The share of its colour that a sprite which doesn't glow keeps at night. */
const NIGHT_LIGHT = 0.25;
/** One that glows this much is as bright at night as by day. */
const SELF_LIT_GLOW = 0.1;
const STRIDE = 16;

export interface Sprite {
  form: Form;
  at: Vec3;
  /** The other end of a streak or a band. */
  to?: Vec3;
  radius: number;
  color: THREE.Color;
  alpha: number;
  /** From 0 for what covers the picture, as smoke does, to 1 for light that adds to it. */
  glow: number;
  /** What a band's radius and alpha are multiplied by at its other end. */
  taper?: number;
  /** In radians. */
  spin?: number;
}

/** All flat, soft things: smoke, flames, sparks, beams. They are given anew in each frame, and drawn in one call. */
export class Sprites {
  readonly root: THREE.Mesh<THREE.InstancedBufferGeometry>;
  /** Those of this frame, with their distances from the camera. */
  readonly kept: { sprite: Sprite; away: number }[] = [];
  eye: Vec3 = [0, 0, 0];
  private readonly data = new THREE.InstancedInterleavedBuffer(new Float32Array(MOST_SPRITES * STRIDE), STRIDE);
  private screens = 0;

  constructor() {
    const geometry = new THREE.InstancedBufferGeometry();
    geometry.setIndex([0, 1, 2, 2, 1, 3]);
    geometry.setAttribute('position', new THREE.Float32BufferAttribute([-1, -1, 0, 1, -1, 0, -1, 1, 0, 1, 1, 0], 3));
    ['start', 'end', 'tone', 'style'].forEach((name, i) => {
      geometry.setAttribute(name, new THREE.InterleavedBufferAttribute(this.data, 4, 4 * i));
    });
    this.data.setUsage(THREE.DynamicDrawUsage);
    this.root = new THREE.Mesh(geometry, spriteMaterial());
    this.root.frustumCulled = false;
    // After glass, which writes its depth.
    this.root.renderOrder = 1;
  }

  begin(eye: Vec3): void {
    this.eye = eye;
    this.kept.length = this.screens = 0;
  }

  /** What doesn't fit the frame's bounds is left out, so the more important comes first. */
  add(sprite: Sprite): void {
    if (sprite.alpha <= 0 || this.kept.length >= MOST_SPRITES) return;
    const away = distance(sprite.at, this.eye);
    const across = Math.min(1, sprite.radius / (away * FILLING_SLOPE));
    const along = sprite.to ? Math.min(1, distance(sprite.at, sprite.to) / away) : across;
    const screens = across * along || 0;
    if (this.screens + screens > MOST_SCREENS) return;
    this.screens += screens;
    this.kept.push({ sprite, away });
  }

  /** The glare round a light. */
  halo(at: Vec3, radius: number, color: THREE.Color, alpha: number): void {
    this.add({ form: 'halo', at, radius, color, alpha, glow: 0.75 });
  }

  /** Light that lies on the ground. */
  pool(at: Vec3, radius: number, color: THREE.Color, alpha: number): void {
    this.add({ form: 'pool', at, radius, color, alpha, glow: 1 });
  }

  /** `darkness` is from 0 by day to 1 at night. */
  end(darkness: number): void {
    const { data, kept, root } = this;
    kept.sort((a, b) => b.away - a.away);
    kept.forEach(({ sprite }, index) => {
      const { form, at, to = at, radius, color, alpha, glow, taper = 1, spin = 0 } = sprite;
      const light = 1 - darkness * (1 - NIGHT_LIGHT) * Math.max(0, 1 - glow / SELF_LIT_GLOW);
      const tone = [color.r * light, color.g * light, color.b * light, Math.min(1, alpha)];
      data.array.set([...at, radius, ...to, taper, ...tone, FORMS.indexOf(form), glow, spin], index * STRIDE);
    });
    root.visible = kept.length > 0;
    root.geometry.instanceCount = kept.length;
    data.clearUpdateRanges();
    data.addUpdateRange(0, kept.length * STRIDE);
    data.needsUpdate = true;
  }
}
