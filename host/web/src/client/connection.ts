import { Finder } from './find.js';
import type { Controls } from './input.js';
import type { Link, LinkListener, Transport } from './link.js';
import { Outage } from './outage.js';
import { Outbox, type Outgoing } from './outbox.js';
import { Refusal } from './refusal.js';
import type { RoomFiles } from './room-files.js';
import { SocketLink, type Protocol } from './socket-link.js';
import type { SocketClass } from './socket.js';
import { Transports } from './transports.js';
import { SessionLink } from './web-transport/session-link.js';
import type { ClientMessage, ServerMessage } from './wire.js';

export type Status =
  | { is: 'connecting' }
  | { is: 'connected' }
  /**
   * `graceEndsAt` is on the clock of `performance.now()`. It is no deadline: it holds only if the server has been
   * running all along, and the client tries on after it. Before the first welcome it is already past.
   * `cause` comes once an attempt has failed for what may be more than an outage, and is fit to show.
   */
  | { is: 'reconnecting'; graceEndsAt: number; cause?: Refusal }
  | { is: 'closed'; refusal: Refusal };

export interface ConnectionOptions {
  WebSocket: SocketClass;
  protocol: Protocol;
  /** Those that the files came by, if they are to be shared. */
  transports?: Transports;
  /** Whether a first link that fails is tried again, as later ones are. */
  waitForServer: boolean;
  onMessage(message: ServerMessage): void;
  onStatus(status: Status): void;
}

/** A dead link can take minutes to close by itself, and browsers don't show pings. */
const SILENT_SECONDS = 6;
/** A server that hasn't answered a knock by then may be gone, and the API is asked meanwhile. */
const FIND_AFTER_MS = 500;
/** How much longer the server is given once the API has had no news. */
const LAST_WAIT_MS = 1500;

/** One seat's connection to its room, over as many sockets and sessions as it takes. */
export class Connection {
  status: Status = { is: 'connecting' };
  /** A paused room sends nothing, so its silence proves nothing. */
  paused = false;
  /** From `moved` until the next room's welcome has been heard. The seat counts as connected all along. */
  isMoving = false;
  /** That of the last welcome, while the seat is connected. */
  transport: Transport | null = null;

  private readonly transports: Transports;
  private finder: Finder | null = null;
  private readonly outbox = new Outbox();
  private link: Link | null = null;
  private readonly listener: LinkListener = {
    onMessage: (message) => this.receive(message),
    onEnd: (refusal) => this.lost(refusal),
  };
  /** The link is a socket in place of a session that has failed. If it works, UDP is to blame. */
  private isFallback = false;
  private graceMs = 0;
  private finished = false;
  private outage: Outage | null = null;
  private knocking: RoomFiles | null = null;
  private retryTimer: ReturnType<typeof setTimeout> | undefined;
  private silentSeconds = 0;
  // Counts its own turns instead of reading the clock: after a stall it runs before the messages that queued up.
  private readonly watchdog = setInterval(() => this.checkSilence(), 1000);

  constructor(
    private url: string,
    private readonly options: ConnectionOptions,
  ) {
    this.transports = options.transports ?? new Transports(options);
    this.open();
  }

  /** Does nothing while there is no connection. */
  send(message: ClientMessage): void {
    this.write(JSON.stringify(message));
  }

  /** Returns as much of the input as the protocol carries. */
  sendInput(controls: Controls, seq: number, seenTick: number): Controls {
    return this.write({ controls, seq, seenTick }) ?? controls;
  }

  private write(outgoing: Outgoing): Controls | undefined {
    if (this.status.is !== 'connected') return;
    const link = this.isMoving ? null : this.link;
    this.outbox.add(outgoing, link?.transport ?? null);
    if (typeof outgoing !== 'string') return link?.sendInput(outgoing);
    link?.send(outgoing);
  }

  close(refusal: Refusal): void {
    if (this.status.is === 'closed') return;
    clearInterval(this.watchdog);
    clearTimeout(this.retryTimer);
    this.knocking?.abort();
    this.abandonLink();
    this.setStatus({ is: 'closed', refusal });
  }

  private open(): void {
    const { transports } = this;
    const session = transports.takeSession(this.url);
    this.silentSeconds = 0;
    this.isFallback = false;
    if (session) this.link = new SessionLink(session, { ...this.listener, onUdpFailure: () => this.fallBack() });
    else if (transports.allowsSocket(this.url)) this.openSocket();
    else this.close(this.unreachable('the server, the browser or the protocol has no WebTransport'));
  }

  private openSocket(): void {
    try {
      this.link = new SocketLink(this.url, this.options, this.listener);
    } catch (error) {
      this.close(this.unreachable(Refusal.of(error, 'unreachable').detail));
    }
  }

  /** A move goes on through this, as long as the new room has been sent nothing. */
  private fallBack(): void {
    // This counts as the attempt that follows a loss at once. The next is a knock.
    this.outage ??= new Outage();
    if (this.finished || !this.transports.allowsSocket(this.url)) {
      this.lost(null);
      return;
    }
    this.abandonLink();
    this.silentSeconds = 0;
    this.isFallback = true;
    this.openSocket();
    if (this.status.is === 'connected' && !this.isMoving) this.setReconnecting(null);
  }

  private receive(message: ServerMessage | null): void {
    this.silentSeconds = 0;
    if (message?.type === 'moved') this.follow(message);
    else if (message?.type === 'welcome') this.welcomed(message);
    else if (message) {
      this.finished ||= message.type === 'result';
      this.options.onMessage(message);
    }
  }

  private welcomed(welcome: ServerMessage & { type: 'welcome' }): void {
    if (this.isFallback) this.transports.avoidUdp(this.url);
    this.transport = this.link?.transport ?? null;
    this.url = welcome.rejoinUrl;
    this.finder = Finder.of(welcome.findUrl);
    this.graceMs = welcome.graceS * 1000;
    this.outage = null;
    if (!this.isMoving) {
      this.outbox.take();
      this.setStatus({ is: 'connected' });
    }
    this.options.onMessage(welcome);
    if (!this.isMoving) return;
    this.isMoving = false;
    for (const outgoing of this.outbox.take()) this.write(outgoing);
  }

  private follow({ joinUrl, heard, taken }: ServerMessage & { type: 'moved'; taken?: number | null }): void {
    this.abandonLink();
    this.outbox.dropPlayed(heard, taken ?? 0);
    [this.url, this.isMoving] = [joinUrl, true];
    this.open();
  }

  private checkSilence(): void {
    const quietByRight = this.status.is === 'connected' && (this.paused || this.finished);
    if (!this.link || quietByRight) this.silentSeconds = 0;
    else if (++this.silentSeconds >= SILENT_SECONDS) this.lost(null);
  }

  private lost(refusal: Refusal | null): void {
    const wasSession = this.link?.transport === 'webTransport';
    this.abandonLink();
    this.isMoving = false;
    const mayBeElsewhere = this.mayBeElsewhere(refusal);
    const final =
      this.finished && refusal?.reason !== 'malformed'
        ? new Refusal('finished')
        : ((mayBeElsewhere ? null : refusal) ?? this.reasonToGiveUp());
    if (final) {
      this.close(final);
      return;
    }
    // A handshake with a server that is gone fails only by waiting, where a knock is refused at once.
    const retry = this.outage || mayBeElsewhere || wasSession ? () => void this.knock() : () => this.open();
    const cause = this.outage && !mayBeElsewhere ? this.transports.obstacle(this.url) : null;
    this.outage ??= new Outage();
    this.retryTimer = setTimeout(retry, this.outage.nextWaitMs());
    this.setReconnecting(cause);
  }

  private setReconnecting(cause: Refusal | null): void {
    const { status } = this;
    if (status.is === 'reconnecting' && (status.cause || !cause)) return;
    const graceEndsAt = status.is === 'reconnecting' ? status.graceEndsAt : performance.now() + this.graceMs;
    this.setStatus({ is: 'reconnecting', graceEndsAt, ...(cause && { cause }) });
  }

  /**
   * Opens a link only if the server gives the scene. Browsers hold a new socket back for longer the more have
   * failed, Chromium by up to five seconds, and that could cost a short grace.
   */
  private async knock(): Promise<void> {
    const files = (this.knocking = this.transports.files(this.url, true));
    const answer = files.scene().then(
      () => this.url,
      (error: unknown) => {
        const refusal = Refusal.of(error, 'unreachable');
        // The socket will be refused too, and its close code says why.
        return refusal.reason === 'unreachable' || this.mayBeElsewhere(refusal) ? null : this.url;
      },
    );
    const found = (await Promise.race([answer, this.delay(FIND_AFTER_MS)])) ?? (await this.find(answer));
    files.abort();
    clearTimeout(this.retryTimer);
    if (this.status.is === 'closed') return;
    if (found === null) this.lost(null);
    else if (found instanceof Refusal) this.close(found);
    else {
      this.url = found;
      this.open();
    }
  }

  private mayBeElsewhere(refusal: Refusal | null): boolean {
    if (refusal?.reason !== 'noSuchRoom' || !this.finder) return false;
    return (this.finder.isMissing = true);
  }

  /** The API's word, or else the server's own `answer`. An API that is silent holds no answer up. */
  private async find(answer: Promise<string | null>): Promise<string | Refusal | null> {
    clearTimeout(this.retryTimer);
    if (!this.finder || this.status.is === 'closed') return answer;
    const asked = this.finder.ask();
    const first = await Promise.race([asked, answer.then((url) => url ?? asked)]);
    return first ?? Promise.race([answer, this.delay(LAST_WAIT_MS)]);
  }

  private delay(ms: number): Promise<null> {
    return new Promise((resolve) => (this.retryTimer = setTimeout(() => resolve(null), ms)));
  }

  private reasonToGiveUp(): Refusal | null {
    if (this.status.is === 'connecting' && !this.options.waitForServer) return this.unreachable();
    return this.outage?.isHopeless ? new Refusal('connectionLost') : null;
  }

  private unreachable(detail?: string): Refusal {
    return this.transports.obstacle(this.url, detail) ?? new Refusal('unreachable', detail);
  }

  private abandonLink(): void {
    this.link?.close();
    this.link = null;
  }

  private setStatus(status: Status): void {
    this.status = status;
    if (status.is !== 'connected') this.transport = null;
    this.options.onStatus(status);
  }
}
