import { encodeInput } from './binary/input-frame.js';
import { StateDecoder } from './binary/state-decoder.js';
import { Finder } from './find.js';
import { NO_VERBS, type Controls } from './input.js';
import { Outage } from './outage.js';
import { Outbox } from './outbox.js';
import { Refusal } from './refusal.js';
import { RoomFiles } from './room-files.js';
import { openSocket, type Socket, type SocketClass } from './socket.js';
import type { ClientMessage, ServerMessage } from './wire.js';

export type Protocol = 'runhost.bin.v2' | 'runhost.bin.v1' | 'runhost.json.v1';

export type Status =
  | { is: 'connecting' }
  | { is: 'connected' }
  /**
   * `graceEndsAt` is on the clock of `performance.now()`. It is no deadline: it holds only if the server has been
   * running all along, and the client tries on after it. Before the first welcome it is already past.
   */
  | { is: 'reconnecting'; graceEndsAt: number }
  | { is: 'closed'; refusal: Refusal };

export interface ConnectionOptions {
  WebSocket: SocketClass;
  protocol: Protocol;
  /** Whether a first socket that fails is tried again, as later ones are. */
  waitForServer: boolean;
  onMessage(message: ServerMessage): void;
  onStatus(status: Status): void;
}

const OPEN = 1;
/** A dead link can take minutes to close by itself, and browsers don't show pings. */
const SILENT_SECONDS = 6;
/** A server that hasn't answered a knock by then may be gone, and the API is asked meanwhile. */
const FIND_AFTER_MS = 500;
/** How much longer the server is given once the API has had no news. */
const LAST_WAIT_MS = 1500;

/** One seat's link to its room, over as many sockets as it takes. */
export class Connection {
  status: Status = { is: 'connecting' };
  /** A paused room sends nothing, so its silence proves nothing. */
  paused = false;
  /** From `moved` until the next room's welcome has been heard. The seat counts as connected all along. */
  isMoving = false;

  private finder: Finder | null = null;
  private readonly outbox = new Outbox();
  private socket: Socket | null = null;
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
    this.open();
  }

  /** Does nothing while there is no connection. */
  send(message: ClientMessage): void {
    this.write(JSON.stringify(message));
  }

  /** Returns as much of the input as the protocol carries. */
  sendInput(input: Controls, seq: number, seenTick: number): Controls {
    if (this.options.protocol === 'runhost.json.v1') {
      this.send({ type: 'input', ...input, seq, ...(seenTick > 0 && { seenTick }) });
      return input;
    }
    const carried = this.socket?.protocol === 'runhost.bin.v2' ? input : { ...input, ...NO_VERBS };
    this.write(encodeInput(carried, seq, seenTick));
    return carried;
  }

  /** A socket is closing for a while before it says so, and a browser logs what is sent to it then. */
  private write(data: string | Uint8Array): void {
    const isClosing = (this.socket?.readyState ?? OPEN) > OPEN;
    if (this.status.is !== 'connected') return;
    this.outbox.add(data);
    if (!this.isMoving && !isClosing) this.socket?.send(data);
  }

  close(refusal: Refusal): void {
    if (this.status.is === 'closed') return;
    clearInterval(this.watchdog);
    clearTimeout(this.retryTimer);
    this.knocking?.abort();
    this.abandonSocket();
    this.setStatus({ is: 'closed', refusal });
  }

  private open(): void {
    const url = new URL(this.url);
    url.searchParams.set('loads', '1');
    url.searchParams.set('follows', '1');
    const decoder = new StateDecoder();
    const { WebSocket, protocol } = this.options;
    try {
      this.socket = openSocket(WebSocket, url.href, protocol);
    } catch (error) {
      this.close(Refusal.of(error, 'unreachable'));
      return;
    }
    this.silentSeconds = 0;
    this.socket.binaryType = 'arraybuffer';
    this.socket.onmessage = ({ data }) => this.receive(data, decoder);
    this.socket.onclose = ({ code, reason }) => this.lost(Refusal.ofClose(code, reason));
    // A close always follows. Without a listener, Node would throw.
    this.socket.onerror = () => undefined;
  }

  private receive(data: string | ArrayBuffer, decoder: StateDecoder): void {
    this.silentSeconds = 0;
    let message: ServerMessage | null;
    try {
      message = parse(data, decoder);
    } catch (error) {
      this.close(Refusal.of(error, 'malformed'));
      return;
    }
    if (message?.type === 'moved') this.follow(message.joinUrl, message.heard);
    else if (message?.type === 'welcome') this.welcomed(message);
    else if (message) {
      this.finished ||= message.type === 'result';
      this.options.onMessage(message);
    }
  }

  private welcomed(welcome: ServerMessage & { type: 'welcome' }): void {
    this.url = welcome.rejoinUrl;
    this.finder = welcome.findUrl ? new Finder(welcome.findUrl) : null;
    this.graceMs = welcome.graceS * 1000;
    this.outage = null;
    if (!this.isMoving) {
      this.outbox.take();
      this.setStatus({ is: 'connected' });
    }
    this.options.onMessage(welcome);
    if (!this.isMoving) return;
    this.isMoving = false;
    for (const data of this.outbox.take()) this.write(data);
  }

  private follow(joinUrl: string, heard: number): void {
    this.abandonSocket();
    this.outbox.dropHeard(heard);
    [this.url, this.isMoving] = [joinUrl, true];
    this.open();
  }

  private checkSilence(): void {
    const quietByRight = this.status.is === 'connected' && (this.paused || this.finished);
    if (!this.socket || quietByRight) this.silentSeconds = 0;
    else if (++this.silentSeconds >= SILENT_SECONDS) this.lost(null);
  }

  private lost(refusal: Refusal | null): void {
    this.abandonSocket();
    this.isMoving = false;
    const mayBeElsewhere = this.mayBeElsewhere(refusal);
    const final = this.finished
      ? new Refusal('finished')
      : ((mayBeElsewhere ? null : refusal) ?? this.reasonToGiveUp());
    if (final) {
      this.close(final);
      return;
    }
    const retry = this.outage || mayBeElsewhere ? () => void this.knock() : () => this.open();
    this.outage ??= new Outage();
    this.retryTimer = setTimeout(retry, this.outage.nextWaitMs());
    if (this.status.is !== 'reconnecting') {
      this.setStatus({ is: 'reconnecting', graceEndsAt: performance.now() + this.graceMs });
    }
  }

  /**
   * Opens a socket only if the server answers over HTTP. Browsers hold a new socket back for longer the more have
   * failed, Chromium by up to five seconds, and that could cost a short grace.
   */
  private async knock(): Promise<void> {
    const files = (this.knocking = new RoomFiles(this.url, { givesUp: true }));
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
    if (this.status.is === 'connecting' && !this.options.waitForServer) return new Refusal('unreachable');
    return this.outage?.isHopeless ? new Refusal('connectionLost') : null;
  }

  private abandonSocket(): void {
    if (!this.socket) return;
    this.socket.onmessage = this.socket.onclose = null;
    this.socket.close(1000);
    this.socket = null;
  }

  private setStatus(status: Status): void {
    this.status = status;
    this.options.onStatus(status);
  }
}

function parse(data: string | ArrayBuffer, decoder: StateDecoder): ServerMessage | null {
  if (typeof data === 'string') return JSON.parse(data) as ServerMessage | null;
  const state = decoder.decode(new Uint8Array(data));
  return state && { type: 'state', ...state };
}
