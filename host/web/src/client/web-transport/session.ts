import { Countdown } from '../countdown.js';
import type { Answer, Request } from '../room-files.js';
import type { Offer } from './offer.js';
import { joined, recordOf, viewOf } from './records.js';

/** The browser's `WebTransport`, or anything like it. */
export type WebTransportClass = new (url: string, options: never) => object;

export interface Duplex {
  readable: ReadableStream<Uint8Array>;
  writable: WritableStream<Uint8Array>;
}

/** The part of the WebTransport interface that the client uses. */
export interface WebTransportLike {
  ready: Promise<unknown>;
  closed: Promise<unknown>;
  /** Safari has only `createWritable`, and older browsers only `writable`. */
  datagrams: Pick<Duplex, 'readable'> & Partial<Duplex> & { createWritable?(): Duplex['writable'] };
  createBidirectionalStream(): Promise<Duplex>;
  close(): void;
}

/**
 * A newer datagram makes an older one useless, so few may wait, and not for long. Incoming ones get enough for a slow
 * frame, since their shots are not sent again. Ages are in milliseconds, and browsers differ in the counts' names.
 */
const QUEUES = {
  incomingMaxAge: 500,
  incomingHighWaterMark: 8,
  incomingMaxBufferedDatagrams: 8,
  outgoingMaxAge: 100,
  outgoingHighWaterMark: 4,
  outgoingMaxBufferedDatagrams: 4,
};
/** A browser refuses a stream beyond the server's limit, instead of waiting. */
const MOST_GETS_AT_ONCE = 4;
const STATUS_BYTES = 2;

export const ignore = () => undefined;

/** A WebTransport session, from the start of its handshake. */
export class Session {
  readonly url: string;
  hasOpened = false;
  isClosed = false;
  /** Rejects if the handshake fails, or if the session is closed before it ends. */
  private readonly opened: Promise<WebTransportLike>;
  private transport: WebTransportLike | null = null;
  private readonly countdown: Countdown | null;
  private failOpening: (error: unknown) => void = ignore;
  private gets = 0;
  private readonly waitingGets: (() => void)[] = [];

  /** It closes itself unless it has opened within `patienceMs`. */
  constructor(WebTransport: WebTransportClass, offer: Offer, patienceMs: number | null) {
    this.url = offer.url;
    this.countdown = patienceMs === null ? null : new Countdown(patienceMs, () => this.close());
    this.opened = new Promise((resolve, reject) => {
      this.failOpening = reject;
      this.open(WebTransport, offer).then(resolve, reject);
    });
    this.opened.catch(() => this.close());
  }

  /** Opens a stream, and sends its first record. */
  async request(request: object) {
    const { readable, writable } = await (await this.opened).createBidirectionalStream();
    const writer = writable.getWriter();
    // The reader hears of a failure too.
    writer.write(recordOf(JSON.stringify(request))).catch(ignore);
    return { reader: readable.getReader(), writer };
  }

  async datagrams() {
    const { datagrams } = await this.opened;
    const writable = datagrams.createWritable?.() ?? datagrams.writable;
    if (!writable) throw new Error('this WebTransport sends no datagrams');
    return { reader: datagrams.readable.getReader(), writer: writable.getWriter() };
  }

  /** What an HTTP `GET` of `path` would give. */
  get(path: string, request: Request): Promise<Answer> {
    const { signal } = request;
    return new Promise((resolve, reject) => {
      const abort = () => reject(new Error('the server did not answer over WebTransport'));
      if (signal.aborted) abort();
      signal.addEventListener('abort', abort);
      this.inTurn(() => this.download(path, request))
        .then(resolve, reject)
        .finally(() => signal.removeEventListener('abort', abort));
    });
  }

  /** Takes no more requests, and closes once `last` is over, or after `mostMs`. */
  closeAfter(last: Promise<unknown>, mostMs: number): void {
    this.isClosed = true;
    const close = () => {
      clearTimeout(timer);
      this.close();
    };
    const timer = setTimeout(close, mostMs);
    last.then(close, close);
  }

  /** Whatever is still to be sent is lost. */
  close(): void {
    const { transport } = this;
    this.transport = null;
    this.isClosed = true;
    this.countdown?.stop();
    this.failOpening(new Error('the WebTransport session did not open'));
    try {
      transport?.close();
    } catch {
      // Some browsers throw for one that is still opening, or has failed.
    }
  }

  private async open(WebTransport: WebTransportClass, { url, certificates }: Offer): Promise<WebTransportLike> {
    const serverCertificateHashes = certificates.map((value) => ({ algorithm: 'sha-256', value }));
    const options = { serverCertificateHashes, requireUnreliable: true, congestionControl: 'low-latency' };
    const transport = (this.transport = new WebTransport(url, options as never) as WebTransportLike);
    const ended = () => {
      this.transport = null;
      this.close();
    };
    // A failed handshake has its own error, which says more.
    transport.closed.then(ended, (error: unknown) => {
      this.failOpening(error);
      ended();
    });
    await transport.ready;
    this.countdown?.stop();
    this.hasOpened = !this.isClosed;
    for (const [name, value] of Object.entries(QUEUES)) {
      if (name in transport.datagrams) Reflect.set(transport.datagrams, name, value);
    }
    return transport;
  }

  private async inTurn<T>(work: () => Promise<T>): Promise<T> {
    if (++this.gets > MOST_GETS_AT_ONCE) await new Promise<void>((start) => this.waitingGets.push(start));
    try {
      return await work();
    } finally {
      this.gets--;
      this.waitingGets.shift()?.();
    }
  }

  private async download(path: string, { signal, onBytes }: Request): Promise<Answer> {
    await this.opened;
    signal.throwIfAborted();
    const { reader, writer } = await this.request({ type: 'get', path });
    writer.close().catch(ignore);
    const cancel = () => void reader.cancel().catch(ignore);
    signal.addEventListener('abort', cancel);
    const pieces: Uint8Array[] = [];
    let [bytes, reported] = [0, STATUS_BYTES];
    try {
      for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
        pieces.push(piece.value);
        bytes += piece.value.length;
        if (bytes > reported) onBytes(bytes - reported);
        reported = Math.max(reported, bytes);
      }
    } finally {
      signal.removeEventListener('abort', cancel);
    }
    const whole = joined(pieces);
    return { status: viewOf(whole).getUint16(0, true), body: whole.buffer.slice(STATUS_BYTES) };
  }
}
