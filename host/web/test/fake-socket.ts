import type { ServerMessage } from '../src/client/index.js';
import type { Socket } from '../src/client/socket.js';
import { state, WELCOME } from './fixtures.js';

/** A WebSocket whose far end is the test. */
export class FakeSocket implements Socket {
  static readonly all: FakeSocket[] = [];

  binaryType = '';
  readyState = 1;
  protocol = 'runhost.bin.v2';
  onmessage: Socket['onmessage'] = null;
  onclose: Socket['onclose'] = null;
  onerror: Socket['onerror'] = null;
  readonly texts: unknown[] = [];
  readonly frames: Uint8Array[] = [];
  closed = false;

  constructor(
    readonly url: string,
    readonly offer: string | string[],
  ) {
    FakeSocket.all.push(this);
  }

  send(data: string | Uint8Array): void {
    if (typeof data === 'string') this.texts.push(JSON.parse(data));
    else this.frames.push(data);
  }

  close(): void {
    this.closed = true;
  }

  say(message: ServerMessage): void {
    this.onmessage?.({ data: JSON.stringify(message) });
  }

  admit(rejoinUrl = WELCOME.rejoinUrl): void {
    this.say({ type: 'welcome', ...WELCOME, rejoinUrl });
    this.say({ type: 'state', ...state(3) });
  }

  drop(code: number): void {
    this.onclose?.({ code, reason: '' });
  }
}
