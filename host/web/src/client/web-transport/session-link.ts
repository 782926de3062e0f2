import { Countdown } from '../countdown.js';
import type { Controls } from '../input.js';
import type { Link, LinkListener, NumberedInput } from '../link.js';
import { Refusal } from '../refusal.js';
import type { ServerMessage } from '../wire.js';
import { inputsDatagram, parseDatagram, StateReceiver } from './datagrams.js';
import { InputWindow } from './input-window.js';
import { RecordReader, recordOf } from './records.js';
import { ignore, type Session } from './session.js';

export interface SessionListener extends LinkListener {
  /** The session did not open, broke before its welcome, or has gone silent. */
  onUdpFailure(): void;
}

type Writer = WritableStreamDefaultWriter<Uint8Array>;
type StreamMessage = ServerMessage | { type: 'close'; code: number; reason: string };

/** Three of the server's pings. */
const SILENCE_MS = 2500;
/** Within the same tick as a rule, and yet in another packet. */
const REPEAT_MS = 10;
/** How long a last message, such as `leave`, is given to arrive. */
const LINGER_MS = 1000;
const OPENING_BRACE = 0x7b;

/** A seat's link over WebTransport: states and inputs as datagrams, and the rest on one stream. */
export class SessionLink implements Link {
  readonly transport = 'webTransport';
  private readonly inputs = new InputWindow();
  private readonly states = new StateReceiver();
  private writers: { stream: Writer; datagrams: Writer } | null = null;
  private silence: Countdown | null = null;
  private repeatTimer: ReturnType<typeof setTimeout> | undefined;
  /** A state must not overtake the `phase`, `roster` and `hud` that follow the welcome. */
  private stage: 'asking' | 'welcomed' | 'playing' | 'closed' = 'asking';
  private isWriting = false;
  private hasMoreToWrite = false;

  constructor(
    private readonly session: Session,
    private readonly listener: SessionListener,
  ) {
    void this.run();
  }

  send(text: string): void {
    this.writers?.stream.write(recordOf(text)).catch(ignore);
  }

  sendInput(input: NumberedInput): Controls {
    if (this.inputs.add(input)) {
      clearTimeout(this.repeatTimer);
      this.repeatTimer = setTimeout(() => this.sendDatagram(), REPEAT_MS);
    }
    this.sendDatagram();
    return input.controls;
  }

  close(): void {
    // A join that is still on its way must not arrive later, and take the seat from the link that follows this one.
    const [session, writers] = [this.session, this.stage === 'asking' ? null : this.writers];
    this.stage = 'closed';
    this.writers = null;
    this.silence?.stop();
    clearTimeout(this.repeatTimer);
    if (writers) session.closeAfter(writers.stream.close(), LINGER_MS);
    else session.close();
  }

  private async run(): Promise<void> {
    const streamed = await this.join().catch(() => null);
    const records = new RecordReader();
    if (streamed) {
      await this.readAll(streamed, (piece) => {
        for (const record of records.read(piece)) this.receive(record, true);
      });
    }
    if (this.stage === 'asking') this.listener.onUdpFailure();
    else if (this.stage !== 'closed') this.listener.onEnd(null);
  }

  private async join(): Promise<ReadableStreamDefaultReader<Uint8Array> | null> {
    const datagrams = await this.session.datagrams();
    if (this.stage === 'closed') return null;
    this.silence = new Countdown(SILENCE_MS, () => this.listener.onUdpFailure());
    const stream = await this.session.request({ type: 'join', loads: true, follows: true });
    this.writers = { stream: stream.writer, datagrams: datagrams.writer };
    void this.readAll(datagrams.reader, (datagram) => this.receive(datagram, false));
    return stream.reader;
  }

  /** Until the stream ends or breaks. */
  private async readAll(reader: ReadableStreamDefaultReader<Uint8Array>, take: (piece: Uint8Array) => void) {
    while (this.stage !== 'closed') {
      const piece = await reader.read().catch(() => null);
      if (!piece || piece.done) return;
      take(piece.value);
    }
  }

  private receive(bytes: Uint8Array, isStreamed: boolean): void {
    if (this.stage === 'closed') return;
    let message: StreamMessage | null;
    try {
      message = isStreamed && bytes[0] === OPENING_BRACE ? this.parseText(bytes) : this.parseBinary(bytes, isStreamed);
    } catch (error) {
      this.listener.onEnd(Refusal.of(error, 'malformed'));
      return;
    }
    try {
      if (message?.type === 'close') this.listener.onEnd(Refusal.ofClose(message.code, message.reason));
      else this.listener.onMessage(message);
    } catch (error) {
      // As with a WebSocket, a game's listener that throws is reported, and the next message still comes.
      queueMicrotask(() => {
        throw error;
      });
    }
  }

  private parseText(record: Uint8Array): StreamMessage {
    const message = JSON.parse(new TextDecoder().decode(record)) as StreamMessage;
    if (message.type === 'welcome') {
      this.stage = 'welcomed';
      this.silence?.restart();
    } else if (message.type === 'hud' && this.stage === 'welcomed') this.stage = 'playing';
    return message;
  }

  private parseBinary(bytes: Uint8Array, isStreamed: boolean): ServerMessage | null {
    this.silence?.restart();
    const datagram = parseDatagram(bytes);
    if (!datagram) return null;
    if (isStreamed && datagram.state && this.stage === 'welcomed') this.stage = 'playing';
    this.inputs.acknowledge(datagram.taken);
    const state = datagram.state && this.stage === 'playing' ? this.states.receive(datagram.state) : null;
    this.sendDatagram();
    return state && { type: 'state', ...state };
  }

  /** Each has all that the one before had. So none queues here: one is made when the browser can take it. */
  private sendDatagram(): void {
    this.hasMoreToWrite = this.isWriting;
    if (this.isWriting || !this.writers) return;
    this.isWriting = true;
    const written = () => {
      this.isWriting = false;
      if (this.hasMoreToWrite) this.sendDatagram();
    };
    this.writers.datagrams.write(inputsDatagram(this.states.newest, this.inputs.frames())).then(written, written);
  }
}
