import type { Controls } from './input.js';
import type { Refusal } from './refusal.js';
import type { ServerMessage } from './wire.js';

export type Transport = 'webTransport' | 'webSocket';

/** An input as it is sent. A `seenTick` of 0 means none. */
export interface NumberedInput {
  controls: Controls;
  seq: number;
  seenTick: number;
}

/** One WebSocket, or one WebTransport session that has asked for its seat. */
export interface Link {
  readonly transport: Transport;
  send(text: string): void;
  /** Returns as much of the input as the link carries. */
  sendInput(input: NumberedInput): Controls;
  /** What was sent still goes out. The listener hears no more. */
  close(): void;
}

export interface LinkListener {
  /** Null for what only shows that the link is alive. */
  onMessage(message: ServerMessage | null): void;
  /** Null if coming back is worth a try. */
  onEnd(refusal: Refusal | null): void;
}
