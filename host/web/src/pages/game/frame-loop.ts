/** Every second frame of a 60 Hz screen. */
const LOW_QUALITY_FRAME_MS = 28;
/** A longer frame is a stall, which animations shouldn't leap over. */
const LONGEST_FRAME_S = 0.25;
/** Of one part. A message may differ in every frame. */
const MAX_REPORTS = 3;

/** Paces the frames, and keeps a part that throws from stopping the others or flooding the console. */
export class FrameLoop {
  private drawnAt: number | null = null;
  private readonly reported = new Map<string, Set<string>>();

  /** Calls `frame` now, and then in each of the browser's frames. */
  start(frame: (now: number) => void): void {
    const next = (now: number) => {
      requestAnimationFrame(next);
      this.attempt('frame', () => frame(now));
    };
    next(performance.now());
  }

  get hasDrawn(): boolean {
    return this.drawnAt !== null;
  }

  /** The seconds that a picture drawn now stands for, or null if it is too soon for one. */
  secondsToDraw(now: number, lowQuality: boolean): number | null {
    const sinceMs = Math.max(0, now - (this.drawnAt ?? now));
    if (lowQuality && this.hasDrawn && sinceMs < LOW_QUALITY_FRAME_MS) return null;
    this.drawnAt = now;
    return Math.min(LONGEST_FRAME_S, sinceMs / 1000);
  }

  attempt(part: string, work: () => void): void {
    try {
      work();
    } catch (error) {
      const messages = this.reported.get(part) ?? new Set();
      if (messages.has(String(error)) || messages.size >= MAX_REPORTS) return;
      this.reported.set(part, messages.add(String(error)));
      console.error(`The game goes on after an error in its ${part}:`, error);
    }
  }
}
