import { Refusal, type RefusalReason } from './refusal.js';
import type { Asset, ErrorBody, Scene } from './wire.js';

const REFUSALS: Partial<Record<number, RefusalReason>> = { 401: 'badToken', 403: 'seatGone', 404: 'noSuchRoom' };

/** What a room serves over HTTP to the holder of a join URL. Every failure is a `Refusal`. */
export class RoomFiles {
  private readonly sceneUrl: URL;
  private readonly token: string;

  constructor(joinUrl: string) {
    const url = /^wss?:\/\//.test(joinUrl) ? parseUrl(joinUrl.replace(/^ws/, 'http')) : null;
    const token = url?.searchParams.get('token');
    if (!url || !token) throw new Refusal('badUrl');
    this.sceneUrl = new URL('scene', url);
    this.token = token;
  }

  async scene(): Promise<Scene> {
    return (await (await this.get(this.sceneUrl)).json()) as Scene;
  }

  /** Calls `onBytes` with the size of each piece as it arrives. */
  async download(asset: Asset, onBytes: (count: number) => void): Promise<ArrayBuffer> {
    const response = await this.get(new URL(asset.url, this.sceneUrl));
    const counter = new TransformStream<Uint8Array, Uint8Array>({
      transform(piece, output) {
        onBytes(piece.length);
        output.enqueue(piece);
      },
    });
    return new Response(response.body?.pipeThrough(counter)).arrayBuffer().catch(unreachable);
  }

  private async get(url: URL): Promise<Response> {
    // In a header, the token stays out of the URL that the file is cached under.
    const response = await fetch(url, { headers: { Authorization: `Bearer ${this.token}` } }).catch(unreachable);
    if (response.ok) return response;
    const body = (await response.json().catch(() => null)) as ErrorBody | null;
    throw new Refusal(REFUSALS[response.status] ?? 'unreachable', body?.message ?? `HTTP ${response.status}`);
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
