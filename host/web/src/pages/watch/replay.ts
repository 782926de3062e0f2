import type { MissionInfo, RunResult } from '../../client/index.js';
import type { Backend } from '../tool/backend.js';

const POLL_MS = 250;

export interface Seat {
  account: string;
  name?: string;
  bot?: boolean;
}

/** A moment that the journal noted. */
export interface Note {
  atS: number;
  kind: string;
  text: string;
  seat: number | null;
}

export interface Controls {
  paused: boolean;
  speed: number;
  atS: number;
  follow: number;
}

/** The answer of `GET` and `PUT /replay`. */
export interface Status extends Controls {
  mission: MissionInfo;
  joinUrl: string;
  result: RunResult | null;
  seats: Seat[];
  marks: Note[];
  durationS: number;
  /** Whom the camera is on: another than `follow` while that one has no pawn. */
  showing: number | null;
  /** How the replay differs from the recording. */
  problem: string | null;
  /** The lobby's guests are not shown the mission's log. */
  hasLog: boolean;
}

/** The playback, which the server does and this page steers. */
export class Replay {
  private status: Status | null = null;
  private queue = Promise.resolve();

  constructor(
    private readonly backend: Backend,
    private readonly show: (status: Status) => void,
  ) {}

  start(): void {
    void this.backend.poll(POLL_MS, () => this.request('GET'));
  }

  change(change: Partial<Controls>): Promise<void> {
    return this.request('PUT', () => change);
  }

  /** At the end, it plays again from the start. */
  togglePause(): void {
    void this.request('PUT', ({ paused, atS, durationS }) =>
      atS >= durationS ? { paused: false, atS: 0 } : { paused: !paused },
    );
  }

  skip(seconds: number): void {
    void this.request('PUT', ({ atS }) => ({ atS: Math.max(0, atS + seconds) }));
  }

  /** One at a time, so that a slow answer can't undo a later change, and each change builds on the one before. */
  private request(method: string, change?: (status: Status) => Partial<Controls>): Promise<void> {
    return (this.queue = this.queue.then(async () => {
      const status = await this.backend.call<Status>(method, 'replay', this.status ? change?.(this.status) : undefined);
      if (status) this.show((this.status = status));
    }));
  }
}
