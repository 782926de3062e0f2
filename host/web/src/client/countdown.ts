const TURN_MS = 250;

/**
 * A timeout for something that the network is to deliver. It counts its own turns instead of reading the clock: after
 * a stall of the main thread, a timer runs before the events that queued up.
 */
export class Countdown {
  private waitedMs = 0;
  private readonly timer: ReturnType<typeof setInterval>;

  constructor(ms: number, expire: () => void) {
    this.timer = setInterval(() => {
      this.waitedMs += TURN_MS;
      if (this.waitedMs < ms) return;
      this.stop();
      expire();
    }, TURN_MS);
  }

  restart(): void {
    this.waitedMs = 0;
  }

  stop(): void {
    clearInterval(this.timer);
  }
}
