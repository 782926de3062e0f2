import { Refusal, type RefusalReason } from './refusal.js';
import type { Asset, ErrorBody, Scene } from './wire.js';

const REFUSALS: Partial<Record<number, RefusalReason>> = { 401: 'badToken', 403: 'seatGone', 404: 'noSuchRoom' };
/** A request to a machine that is down can take minutes to fail by itself. */
const SCENE_SILENCE_MS = 6000;
/** Longer, because starting again loses what has come. */
const DOWNLOAD_SILENCE_MS = 20_000;

export interface Request {
  token: string;
  signal: AbortSignal;
  /** Gets the size of each piece of the body as it arrives. */
  onBytes: (count: number) => void;
}

export interface Answer {
  status: number;
  body: ArrayBuffer;
}

export type Get = (url: URL, request: Request) => Promise<Answer>;

/** What a room serves to the holder of a join URL. Every failure is a `Refusal`. */
export class RoomFiles {
  private readonly sceneUrl: URL;
  private readonly token: string;
  private readonly aborter = new AbortController();
  private requests = 0;
  private silenceTimer: ReturnType<typeof setTimeout> | undefined;

  /** `givesUp` is for a caller that tries again, with a new `RoomFiles`: a long silence then counts as a failure. */
  constructor(
    joinUrl: string,
    private readonly options: { givesUp: boolean; get: Get },
  ) {
    const url = /^wss?:\/\//.test(joinUrl) ? parseUrl(joinUrl.replace(/^ws/, 'http')) : null;
    const token = url?.searchParams.get('token');
    if (!url || !token) throw new Refusal('badUrl');
    this.sceneUrl = new URL('scene', url);
    this.token = token;
  }

  async scene(): Promise<Scene> {
    const body = await this.get(this.sceneUrl, SCENE_SILENCE_MS);
    try {
      return JSON.parse(new TextDecoder().decode(body)) as Scene;
    } catch (error) {
      // Something else has answered in the server's place, such as a maintenance page.
      return unreachable(error);
    }
  }

  /** Calls `onBytes` with the size of each piece as it arrives. */
  download(asset: Asset, onBytes?: (count: number) => void): Promise<ArrayBuffer> {
    return this.get(new URL(asset.url, this.sceneUrl), DOWNLOAD_SILENCE_MS, onBytes);
  }

  /** Fails every request, now and later. */
  abort(): void {
    clearTimeout(this.silenceTimer);
    this.aborter.abort();
  }

  private async get(url: URL, silenceMs: number, onBytes?: (count: number) => void): Promise<ArrayBuffer> {
    const { signal } = this.aborter;
    // One timer for all requests: a browser queues some while others are served.
    const restartTimer = () => {
      clearTimeout(this.silenceTimer);
      if (this.options.givesUp && !signal.aborted) this.silenceTimer = setTimeout(() => this.abort(), silenceMs);
    };
    this.requests++;
    restartTimer();
    try {
      const answer = await this.options.get(url, {
        token: this.token,
        signal,
        onBytes(count) {
          restartTimer();
          onBytes?.(count);
        },
      });
      if (answer.status >= 300) throw refusalOf(answer);
      return answer.body;
    } catch (error) {
      return unreachable(error);
    } finally {
      if (--this.requests === 0) clearTimeout(this.silenceTimer);
    }
  }
}

export const httpGet: Get = async (url, { token, signal, onBytes }) => {
  // In a header, the token stays out of the URL that the file is cached under.
  const response = await fetch(url, { headers: { Authorization: `Bearer ${token}` }, signal });
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(piece, output) {
      if (response.ok) onBytes(piece.length);
      output.enqueue(piece);
    },
  });
  return { status: response.status, body: await new Response(response.body?.pipeThrough(counter)).arrayBuffer() };
};

function refusalOf({ status, body }: Answer): Refusal {
  const error = parseError(body);
  // Only the game server's word is final. A proxy that has lost its server may answer 404 too, but gives no code.
  const reason = typeof error?.code === 'string' ? REFUSALS[status] : undefined;
  return new Refusal(reason ?? 'unreachable', error?.message ?? `HTTP ${status}`);
}

function parseError(body: ArrayBuffer): Partial<ErrorBody> | null {
  try {
    return JSON.parse(new TextDecoder().decode(body)) as Partial<ErrorBody> | null;
  } catch {
    return null;
  }
}

function unreachable(error: unknown): never {
  throw Refusal.of(error, 'unreachable');
}

function parseUrl(text: string): URL | null {
  try {
    return new URL(text);
  } catch {
    return null;
  }
}
