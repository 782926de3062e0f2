import { encodeInput } from './binary/input-frame.js';
import { StateDecoder } from './binary/state-decoder.js';
import { NO_VERBS, type Controls } from './input.js';
import type { Link, LinkListener, NumberedInput } from './link.js';
import { Refusal } from './refusal.js';
import { openSocket, type Socket, type SocketClass } from './socket.js';
import type { ServerMessage } from './wire.js';

export type Protocol = 'runhost.bin.v2' | 'runhost.bin.v1' | 'runhost.json.v1';

const OPEN = 1;

/** A seat's link over a WebSocket. */
export class SocketLink implements Link {
  readonly transport = 'webSocket';
  private readonly socket: Socket;
  private readonly decoder = new StateDecoder();

  /** Throws if the browser forbids the socket. */
  constructor(
    joinUrl: string,
    private readonly options: { WebSocket: SocketClass; protocol: Protocol },
    private readonly listener: LinkListener,
  ) {
    const url = new URL(joinUrl);
    url.searchParams.set('loads', '1');
    url.searchParams.set('follows', '1');
    this.socket = openSocket(options.WebSocket, url.href, options.protocol);
    this.socket.binaryType = 'arraybuffer';
    this.socket.onmessage = ({ data }) => this.receive(data);
    this.socket.onclose = ({ code, reason }) => listener.onEnd(Refusal.ofClose(code, reason));
    // A close always follows. Without a listener, Node would throw.
    this.socket.onerror = () => undefined;
  }

  send(data: string | Uint8Array): void {
    // A socket is closing for a while before it says so, and a browser logs what is sent to it then.
    const isClosing = this.socket.readyState > OPEN;
    if (!isClosing) this.socket.send(data);
  }

  sendInput({ controls, seq, seenTick }: NumberedInput): Controls {
    if (this.options.protocol === 'runhost.json.v1') {
      this.send(JSON.stringify({ type: 'input', ...controls, seq, ...(seenTick > 0 && { seenTick }) }));
      return controls;
    }
    const carried = this.socket.protocol === 'runhost.bin.v2' ? controls : { ...controls, ...NO_VERBS };
    this.send(encodeInput(carried, seq, seenTick));
    return carried;
  }

  close(): void {
    this.socket.onmessage = this.socket.onclose = null;
    this.socket.close(1000);
  }

  private receive(data: string | ArrayBuffer): void {
    let message: ServerMessage | null;
    try {
      message = this.parse(data);
    } catch (error) {
      this.listener.onEnd(Refusal.of(error, 'malformed'));
      return;
    }
    this.listener.onMessage(message);
  }

  private parse(data: string | ArrayBuffer): ServerMessage | null {
    if (typeof data === 'string') return JSON.parse(data) as ServerMessage | null;
    const state = this.decoder.decode(new Uint8Array(data));
    return state && { type: 'state', ...state };
  }
}
