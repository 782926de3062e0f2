const FIRST_RETRY_MS = 250;
/** A server that is back waits only three seconds for its players before their grace starts to run. */
const LONGEST_RETRY_MS = 2000;
/**
 * The life of a rejoin URL. No sooner can a client tell that its seat is gone: a run's clock, and with it the grace,
 * stands still for as long as its server is away.
 */
const LONGEST_OUTAGE_MS = 2 * 24 * 3600 * 1000;

/** Paces the attempts to reach a server that is away. */
export class Outage {
  private readonly endsAt = performance.now() + LONGEST_OUTAGE_MS;
  private retryMs = FIRST_RETRY_MS;
  private attemptAt = performance.now();

  get isHopeless(): boolean {
    return performance.now() > this.endsAt;
  }

  /** The wait until the next attempt. It counts from the start of the last, so that a slow failure adds nothing. */
  nextWaitMs(): number {
    const now = performance.now();
    // The spread keeps the players of a restarted server from all knocking at once.
    this.attemptAt = Math.max(now, this.attemptAt + this.retryMs * (0.5 + Math.random() / 2));
    this.retryMs = Math.min(2 * this.retryMs, LONGEST_RETRY_MS);
    return this.attemptAt - now;
  }
}
