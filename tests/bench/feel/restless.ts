import type { Input } from '../../../host/web/src/client/index.js';

/** A player's hands: other keys two or three times a second, a sweeping mouse, and jumps. */
export class Restless {
  private keys: Partial<Input> = {};
  private yaw = 0;
  private turnRate = 0;
  private changeAt = 0;

  constructor(private readonly random: () => number) {}

  /** Call once a frame. With a `heading`, the player runs that way instead. */
  input(elapsedS: number, heading?: number): Partial<Input> {
    const { random } = this;
    if (elapsedS >= this.changeAt) {
      this.keys = { move: [Math.round(2 * random() - 1), random() < 0.8 ? 1 : -1], jump: random() < 0.15 };
      this.turnRate = (2 * random() - 1) * 2.5;
      this.changeAt = elapsedS + 0.2 + 0.4 * random();
    }
    if (heading !== undefined) this.keys = { move: [0, 1] };
    this.yaw = heading ?? this.yaw + this.turnRate / 60;
    return { ...this.keys, look: [this.yaw, 0] };
  }
}
