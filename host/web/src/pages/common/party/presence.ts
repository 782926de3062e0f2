/**
 * A member is present for as long as its page keeps a request waiting at the server, which also brings each change.
 *
 * A browser has six HTTP/1 connections to a host for all of its tabs, and a waiting request fills one. So only a few
 * tabs wait at a time, each under a lock, and the others poll.
 */

import type { Membership, PartyView } from '../../../client/index.js';
import { pause } from '../pause.js';
import { awaitParty, LobbyError } from './api.js';

const WAITING_LOCKS = ['runhost.waiting.0', 'runhost.waiting.1', 'runhost.waiting.2'];
const POLL_MS = 1500;
const RETRY_MS = 2000;
/** The server answers within 20 s. After a change of network, a request can take minutes to fail by itself. */
const SILENCE_MS = 30_000;
/** A request for what comes after this is answered at once. */
const NO_REVISION = 0;

export interface PartyListener {
  changed(view: PartyView): void;
  /** After an error that is `retryable` it asks again by itself. After any other it has stopped. */
  failed(error: LobbyError): void;
}

/** Keeps a member present, and follows its party. */
export class Presence {
  private running: AbortController | null = null;

  constructor(
    private readonly membership: Membership,
    private readonly listener: PartyListener,
  ) {
    // A page that is kept for the Back button would keep its request too.
    addEventListener('pagehide', () => this.stop());
  }

  start(): void {
    if (this.running) return;
    this.running = new AbortController();
    void this.follow(this.running.signal);
  }

  stop(): void {
    this.running?.abort();
    this.running = null;
  }

  private restart(): void {
    if (!this.running) return;
    this.stop();
    this.start();
  }

  private async follow(signal: AbortSignal): Promise<void> {
    const isStopped = () => signal.aborted;
    let revision = NO_REVISION;
    while (!isStopped()) {
      const silence = setTimeout(() => this.restart(), SILENCE_MS);
      try {
        const view = await this.next(revision, signal);
        if (isStopped()) return;
        revision = view.revision;
        this.listener.changed(view);
      } catch (thrown) {
        if (isStopped()) return;
        const error = LobbyError.of(thrown);
        if (!error.retryable) this.stop();
        this.listener.failed(error);
        revision = NO_REVISION;
        await pause(RETRY_MS);
      } finally {
        clearTimeout(silence);
      }
    }
  }

  private async next(revision: number, signal: AbortSignal): Promise<PartyView> {
    if (revision !== NO_REVISION) {
      const view = await withWaitingLock(() => awaitParty(this.membership, revision, signal));
      if (view) return view;
      await pause(POLL_MS);
    }
    return awaitParty(this.membership, NO_REVISION, signal);
  }
}

/** Null if other tabs hold every lock. */
async function withWaitingLock(wait: () => Promise<PartyView>): Promise<PartyView | null> {
  // A page on plain HTTP has no locks, nor has one whose browser forbids storage.
  const { locks } = navigator as Partial<Navigator>;
  if (!locks) return wait();
  try {
    for (const name of WAITING_LOCKS) {
      const view = await locks.request(name, { ifAvailable: true }, (lock) => lock && wait());
      if (view) return view;
    }
    return null;
  } catch (error) {
    if (error instanceof LobbyError) throw error;
    return wait();
  }
}
