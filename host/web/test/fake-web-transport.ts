/** A WebTransport whose far end is the test, written from `docs/protocol.md` and without the library's own framing. */

import type { WebTransportLike } from '../src/client/web-transport/session.js';
import { WELCOME } from './fixtures.js';

export const HASH = Buffer.alloc(32, 0xfb);

/** A join URL whose token offers WebTransport. */
export function joinUrlAt(origin: string, address?: string): string {
  const claims = { webTransport: { certificates: [HASH.toString('base64')], address } };
  return `${origin}/rooms/r/ws?token=head.${Buffer.from(JSON.stringify(claims)).toString('base64url')}.mac`;
}

const little = (value: number, bytes: number) =>
  Array.from({ length: bytes }, (_, index) => Math.floor(value / 256 ** index) % 256);
const unsigned = (value: number) => (value + 1).toString(2).padStart(2 * (value + 1).toString(2).length - 1, '0');

export const ping = (taken = 0) => Uint8Array.of(7, ...little(taken, 4));

/** An empty world, whose tick is three times `count`. `count` and `baseline` are numbers that don't wrap. */
export function stateDatagram(count: number, baseline: number | null, taken = 0): Uint8Array {
  const ticks = 3 * (count - (baseline ?? 0));
  const bits = `${unsigned(baseline === null ? 0 : count - baseline)}${unsigned(2 * ticks)}1101011111101110100`;
  const frame = (bits.match(/.{1,8}/g) ?? []).map((byte) => parseInt(byte.padEnd(8, '0'), 2));
  return Uint8Array.of(6, ...little(taken, 4), ...little(count, 2), 3, count % 256, ...frame);
}

export function inputsOf(datagram: Uint8Array) {
  const bytes = Buffer.from(datagram);
  const inputs: { seq: number; fire: boolean }[] = [];
  for (let at = 4; at < bytes.length; at += bytes[at] === 4 ? 20 : 16) {
    inputs.push({ seq: bytes.readUInt32LE(at + 8), fire: (bytes.readUInt8(at + 1) & 1) === 1 });
  }
  return { newest: bytes[3] === 1 ? bytes.readUInt16LE(1) : null, inputs };
}

class Pipe {
  private controller!: ReadableStreamDefaultController<Uint8Array>;
  private isOver = false;
  readonly readable = new ReadableStream<Uint8Array>({
    start: (controller) => void (this.controller = controller),
    cancel: () => void (this.isOver = true),
  });

  push(bytes: Uint8Array): void {
    if (!this.isOver) this.controller.enqueue(bytes);
  }

  end(error?: Error): void {
    if (this.isOver) return;
    this.isOver = true;
    if (error) this.controller.error(error);
    else this.controller.close();
  }
}

export class FakeStream extends Pipe {
  /** The request, and all that followed it. */
  readonly texts: unknown[] = [];
  readonly writable: WritableStream<Uint8Array>;

  constructor(onRequest: (request: { type: string; path: string }) => void) {
    super();
    this.writable = new WritableStream({
      write: (record) => {
        const text = JSON.parse(Buffer.from(record.subarray(4)).toString()) as { type: string; path: string };
        if (this.texts.push(text) === 1) onRequest(text);
      },
    });
  }

  /** In two pieces, cut within the length. */
  record(body: Uint8Array): void {
    const length = little(body.length, 4);
    this.push(Uint8Array.from(length.slice(0, 3)));
    this.push(Buffer.concat([Uint8Array.from(length.slice(3)), body]));
  }

  say(message: object): void {
    this.record(Buffer.from(JSON.stringify(message)));
  }
}

export class FakeSession implements WebTransportLike {
  static all: FakeSession[] = [];
  /** What becomes of a handshake. */
  static udp: 'works' | 'refused' | 'silent' = 'works';
  static serve: (path: string) => [status: number, body: unknown] = () => [404, null];

  readonly ready: Promise<void>;
  readonly closed: Promise<void>;
  readonly datagrams: WebTransportLike['datagrams'];
  readonly incoming = new Pipe();
  readonly sent: Uint8Array[] = [];
  readonly paths: string[] = [];
  onDatagram: (datagram: Uint8Array) => void = () => undefined;
  /** The stream of its `join`. */
  seat: FakeStream | null = null;
  isClosed = false;
  private readonly streams: FakeStream[] = [];
  private end: (error: Error) => void = () => undefined;

  constructor(
    readonly url: string,
    readonly options: unknown,
  ) {
    FakeSession.all.push(this);
    this.closed = new Promise((_, reject) => (this.end = reject));
    this.ready = FakeSession.udp === 'works' ? Promise.resolve() : this.closed.then();
    const write = (datagram: Uint8Array) => {
      this.sent.push(datagram);
      this.onDatagram(datagram);
    };
    // As in Safari.
    this.datagrams = { readable: this.incoming.readable, createWritable: () => new WritableStream({ write }) };
    if (FakeSession.udp === 'refused') this.close();
  }

  createBidirectionalStream(): Promise<FakeStream> {
    const stream = new FakeStream(({ type, path }) => {
      if (type === 'join') return void (this.seat = stream);
      this.paths.push(path);
      const [status, body] = FakeSession.serve(path);
      const answer = Buffer.concat([Uint8Array.from(little(status, 2)), Buffer.from(JSON.stringify(body))]);
      for (const piece of [answer.subarray(0, 1), answer.subarray(1, 9), answer.subarray(9)]) stream.push(piece);
      stream.end();
    });
    this.streams.push(stream);
    return Promise.resolve(stream);
  }

  /** `first` counts the first state. */
  admit(rejoinUrl: string, first = 1, findUrl?: string): void {
    this.seat?.say({ type: 'welcome', ...WELCOME, rejoinUrl, findUrl });
    this.seat?.record(stateDatagram(first, null));
  }

  close(): void {
    const error = new Error('closed');
    this.isClosed = true;
    this.end(error);
    for (const pipe of [this.incoming, ...this.streams]) pipe.end(error);
  }
}
