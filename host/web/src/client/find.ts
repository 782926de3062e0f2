import { isMixedContent } from './mixed-content.js';
import { Refusal } from './refusal.js';

/** The API answers within this, even while it resumes the run. */
const ANSWER_MS = 10_000;
/** Many deployments keep their API from players. Then the server's own word that the room is gone must do. */
const LONGEST_UNANSWERED_MS = 10_000;

interface Answer {
  joinUrl?: unknown;
  code?: unknown;
  message?: string;
  retryable?: boolean;
}

/** Asks the API where a run is played now. */
export class Finder {
  /** The run's last server has said that it has no such room. */
  isMissing = false;
  private unansweredSince: number | null = null;

  constructor(private readonly url: string) {}

  /** Null without an API that this page may ask. */
  static of(url: string | null | undefined): Finder | null {
    return url && !isMixedContent(url) ? new Finder(url) : null;
  }

  /** Gives a join URL, a refusal if the run is over, or null to be asked again. */
  async ask(): Promise<string | Refusal | null> {
    const answer = await fetch(this.url, { signal: AbortSignal.timeout(ANSWER_MS) })
      .then((response) => response.json() as Promise<Answer | null>)
      .catch(() => null);
    if (typeof answer?.joinUrl === 'string') return answer.joinUrl;
    // A run that the API has given up may still come back on its own server.
    if (answer?.code === 'GONE')
      return !answer.retryable || this.isMissing ? new Refusal('noSuchRoom', answer.message) : null;
    const now = performance.now();
    this.unansweredSince = answer?.code === 'UNAVAILABLE' || !this.isMissing ? null : (this.unansweredSince ?? now);
    return now - (this.unansweredSince ?? now) >= LONGEST_UNANSWERED_MS ? new Refusal('noSuchRoom') : null;
  }
}
