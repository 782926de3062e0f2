const FADE_S = 0.18;

/** The weights of what is playing and of what is fading out. They add up to 1. */
export class CrossFade<Key> {
  readonly weights = new Map<Key, number>();

  /** The first key of all is there at once. */
  towards(key: Key, seconds: number): void {
    const before = this.weights.get(key) ?? 0;
    const now = this.weights.size === 0 ? 1 : Math.min(1, before + seconds / FADE_S);
    if (now === 1) this.weights.clear();
    for (const [other, weight] of this.weights) {
      const left = (weight * (1 - now)) / (1 - before);
      if (left > 1e-4) this.weights.set(other, left);
      else this.weights.delete(other);
    }
    this.weights.set(key, now);
  }
}
