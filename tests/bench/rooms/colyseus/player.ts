// A player who drives in a circle. It speaks Colyseus's protocol without the SDK, which would decode every state
// and fill the load's core before the server's.

import { once } from 'node:events';
import { Protocol } from '@colyseus/core';
import { InputEncoder } from '@colyseus/schema/input';
import { WebSocket } from 'ws';
import { Controls } from './state.ts';

/** The bits of a message's first byte that say what it is. */
const CODE_MASK = 0x1f;
/** What `runhost load --play circles` sends: a circle at about 8 m/s. */
const CIRCLING = { steer: 80, throttle: 37 };

export interface Seat {
  processId: string;
  roomId: string;
  sessionId: string;
}

const frameHeaderBytes = (payloadBytes: number) => (payloadBytes < 126 ? 2 : payloadBytes < 65536 ? 4 : 10);

export class Player {
  states = 0;
  bytes = 0;
  readonly #socket: WebSocket;
  readonly #encoder = new InputEncoder(new Controls());

  static async join(serverUrl: string, seat: Seat, onError: (name: string) => void): Promise<Player> {
    const url = `${serverUrl.replace('http', 'ws')}/${seat.processId}/${seat.roomId}?sessionId=${seat.sessionId}`;
    const socket = new WebSocket(url, { perMessageDeflate: false, handshakeTimeout: 15_000 });
    const [welcome] = (await once(socket, 'message')) as [Buffer];
    if (welcome[0] !== Protocol.JOIN_ROOM) throw new Error(`refused: ${welcome.toString()}`);
    socket.on('error', () => onError('SOCKET_ERROR')).on('close', () => onError('DROPPED'));
    socket.send(Buffer.of(Protocol.JOIN_ROOM));
    return new Player(socket);
  }

  private constructor(socket: WebSocket) {
    this.#socket = socket;
    Object.assign(this.#encoder.instance, CIRCLING);
    socket.on('message', (message: Buffer) => {
      if ((message.readUInt8(0) & CODE_MASK) !== Protocol.ROOM_STATE_PATCH) return;
      this.states++;
      this.bytes += frameHeaderBytes(message.length) + message.length;
    });
  }

  /** As from the SDK, an input holds only the fields that changed. */
  sendInput(): void {
    this.#socket.send(Buffer.from([Protocol.ROOM_INPUT_RELIABLE, ...this.#encoder.encode()]));
  }
}
