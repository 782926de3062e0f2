import { WebSocket } from 'ws';
import { Connection } from '../../host/web/src/client/connection.js';
import { controlsOf } from '../../host/web/src/client/input.js';
import type { ServerMessage } from '../../host/web/src/client/wire.js';

export const SEATS = 8;
export const INPUT_MS = 50;
const CIRCLING = controlsOf({ move: [0.4, 1], look: [0, 0] }, []);

/** A driver who circles, and keeps count of what it has seen since the last `reset`. */
export class Driver {
  longestPauseMs = 0;
  ticksLost = 0;
  sawADrop = false;
  port = '';
  readonly connection: Connection;
  private stateAt = performance.now();
  private tick = 0;
  private seq = 0;

  /** Decoding all the drivers' states would take this process more than a core, so most only note that one came. */
  constructor(joinUrl: string, decodes: boolean) {
    const noteState = (): void => this.noteState();
    class Listening extends WebSocket {
      override emit(event: string, ...values: unknown[]): boolean {
        if (event !== 'message' || values[1] !== true) return super.emit(event, ...values);
        noteState();
        return decodes ? super.emit(event, ...values) : super.emit(event, 'null', false);
      }
    }
    this.connection = new Connection(joinUrl, {
      WebSocket: Listening,
      protocol: 'runhost.bin.v2',
      waitForServer: true,
      onMessage: (message) => this.hear(message),
      onStatus: () => undefined,
    });
  }

  steer(): void {
    this.connection.sendInput(CIRCLING, ++this.seq, 0);
  }

  reset(): void {
    [this.longestPauseMs, this.ticksLost, this.sawADrop] = [0, 0, false];
  }

  private noteState(): void {
    const now = performance.now();
    [this.longestPauseMs, this.stateAt] = [Math.max(this.longestPauseMs, now - this.stateAt), now];
  }

  private hear(message: ServerMessage): void {
    if (message.type === 'welcome') {
      this.port = new URL(message.rejoinUrl).port;
      this.connection.send({ type: 'loaded', map: message.scene.map });
    } else if (message.type === 'roster') {
      this.sawADrop ||= message.seats.some(({ state }) => state === 'dropped');
    } else if (message.type === 'state') {
      [this.ticksLost, this.tick] = [Math.max(this.ticksLost, this.tick - message.tick), message.tick];
    }
  }
}
