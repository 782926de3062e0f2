import { KEYS, type Controls } from './input.js';

const CHANGING_MS = 30;
/** A shot goes along the last look that arrived, so a moving aim must be fresh. */
const FIRING_MS = 14;
/** The acknowledgements of these keep the estimate of the link's delay current. */
const STEADY_MS = 250;
/** A push of the stick this large is felt like a key. */
const SHARP_MOVE = 0.4;

/** Whether `next` presses or releases a key, or moves the stick as sharply as one. */
export function changesKey(sent: Controls, next: Controls): boolean {
  const still = ({ move }: Controls) => move[0] === 0 && move[1] === 0;
  return KEYS.some((key) => next[key] !== sent[key]) || pushOf(sent, next) >= SHARP_MOVE || still(next) !== still(sent);
}

const pushOf = (sent: Controls, next: Controls) => Math.hypot(next.move[0] - sent.move[0], next.move[1] - sent.move[1]);

/** How long after `sent` the `next` input is due, in milliseconds. */
export function sendDelay(sent: Controls, next: Controls): number {
  if (changesKey(sent, next)) return 0;
  if (next.fire) return FIRING_MS;
  const turned = next.look[0] !== sent.look[0] || next.look[1] !== sent.look[1];
  return pushOf(sent, next) > 0 || turned ? CHANGING_MS : STEADY_MS;
}

/**
 * Sends a drifting look 30 times a second, however often the input is set. A change of any key goes at once, with the
 * sticks of that moment, so the shortest tap arrives, and in its place among the moves.
 */
export class InputPacer {
  private sent: { input: Controls; at: number } | null = null;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly send: (input: Controls) => void) {}

  /** Stops until the next `set`, which is then sent at once. */
  stop(): void {
    clearTimeout(this.timer);
    this.sent = null;
  }

  set(input: Controls): void {
    clearTimeout(this.timer);
    const now = performance.now();
    let wait = this.sent ? this.sent.at + sendDelay(this.sent.input, input) - now : 0;
    if (wait <= 0) {
      this.send(input);
      this.sent = { input, at: now };
      wait = STEADY_MS;
    }
    this.timer = setTimeout(() => this.set(input), wait);
  }
}
