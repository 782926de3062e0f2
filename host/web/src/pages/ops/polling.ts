import { el, setText, withRole } from '../common/dom.js';
import { messageOf } from './api.js';

/** As often as a game server sends its heartbeat. */
export const REFRESH_MS = 2000;
/** For what seldom changes but by this page, which then asks at once. */
export const SLOW_REFRESH_MS = 10_000;

/** The page's refresh loops, and the banner that shows while any of them fails. */
export class Polling {
  readonly banner = withRole('alert', el('p', 'banner'));
  private readonly failures = new Map<object, string>();

  constructor(private readonly stopped: AbortSignal) {}

  /**
   * Calls `refresh` now and `pauseMs` after each call, never two at once, and not while the tab is hidden unless
   * `whileHidden`. The function that it returns cuts the pause short.
   */
  start(refresh: () => Promise<void>, { pauseMs = REFRESH_MS, whileHidden = false } = {}): () => void {
    let endPause: (() => void) | undefined;
    let wishes = 0;
    const hurry = () => {
      wishes += 1;
      endPause?.();
    };
    const loop = async () => {
      while (!this.stopped.aborted) {
        const wishesBefore = wishes;
        if (whileHidden || !document.hidden) await this.attempt(refresh);
        if (wishes !== wishesBefore) continue;
        await new Promise<void>((resume) => {
          endPause = resume;
          setTimeout(resume, this.failures.has(refresh) ? REFRESH_MS : pauseMs);
        });
      }
    };
    document.addEventListener('visibilitychange', hurry, { signal: this.stopped });
    // By then the caller's constructor has finished.
    queueMicrotask(() => void loop());
    return hurry;
  }

  private async attempt(refresh: () => Promise<void>): Promise<void> {
    try {
      await refresh();
      this.failures.delete(refresh);
    } catch (error) {
      this.failures.set(refresh, messageOf(error));
    }
    const [failure] = this.failures.values();
    setText(this.banner, failure ? `${failure} What you see may be out of date. Trying again…` : '');
  }
}
