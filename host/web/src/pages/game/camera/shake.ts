import type { Blast, Rotation, Vec3 } from '../../../client/index.js';
import { distance } from '../../../client/math.js';
import { wantsReducedMotion } from '../preferences.js';

/** How far the camera turns at full strength. */
const WIDEST_RADIANS = 0.045;
const BLAST = { strength: 0.8, seconds: 0.6, feltWithinRadii: 5 };
const MAX_TREMORS = 16;

/** Shakes the picture, and never the aim. Of several tremors at once, the strongest counts. */
export class Shake {
  private tremors: { strength: number; seconds: number; leftS: number }[] = [];
  private clockS = 0;

  add(strength: number, seconds: number): void {
    if (strength <= 0 || seconds <= 0) return;
    this.tremors = [...this.tremors.slice(1 - MAX_TREMORS), { strength, seconds, leftS: seconds }];
  }

  feel({ position, radius }: Blast, from: Vec3): void {
    const nearness = 1 - distance(position, from) / (radius * BLAST.feltWithinRadii);
    this.add(BLAST.strength * nearness, BLAST.seconds);
  }

  /** What to add to the camera's rotation. */
  update(seconds: number): Rotation {
    for (const tremor of this.tremors) tremor.leftS -= seconds;
    this.tremors = this.tremors.filter(({ leftS }) => leftS > 0);
    if (this.tremors.length === 0 || wantsReducedMotion()) return [0, 0, 0];
    this.clockS += seconds;
    const strength = Math.max(...this.tremors.map((tremor) => (tremor.strength * tremor.leftS) / tremor.seconds));
    // Two waves whose rates share no beat look like noise, and stay smooth at any frame rate.
    const wave = (fast: number, slow: number) =>
      (strength * WIDEST_RADIANS * (Math.sin(this.clockS * fast) + Math.sin(this.clockS * slow))) / 2;
    return [wave(53, 31), wave(61, 37), wave(43, 23)];
  }
}
