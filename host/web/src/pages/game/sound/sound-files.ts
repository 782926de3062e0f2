import type { Asset, Client } from '../../../client/index.js';

/** The mission's sound files. They come in behind the game, and one that fails costs a line in the console. */
export class SoundFiles {
  private assets = new Map<string, Asset>();
  private readonly downloads = new Map<string, Promise<ArrayBuffer | null>>();
  private readonly failed = new Set<string>();
  private readonly warned = new Set<string>();
  /** Decoded sound is large, so files take turns. */
  private decoding: Promise<unknown> = Promise.resolve();

  constructor(private readonly client: Client) {
    client.on('welcome', ({ scene }) => {
      this.assets = new Map(Object.entries(scene.sounds ?? {}));
      // What an outage cut off gets another try with the new connection.
      this.failed.clear();
      void this.fetchAll();
    });
  }

  has(name: string): boolean {
    return this.assets.has(name) && !this.failed.has(name);
  }

  /** Null if it can't be had, after which `has` denies it. */
  async decode(name: string, context: BaseAudioContext): Promise<AudioBuffer | null> {
    const bytes = await this.download(name);
    if (!bytes) return null;
    // Decoding uses its bytes up, and they are needed again once the buffer has been dropped.
    const decoded = this.decoding
      .then(() => context.decodeAudioData(bytes.slice(0)))
      .catch((error: unknown) => this.fail(name, error));
    this.decoding = decoded;
    return decoded;
  }

  /** One at a time and the smallest first, which leaves the line to the game. */
  private async fetchAll(): Promise<void> {
    for (const [name] of [...this.assets].sort(([, a], [, b]) => a.bytes - b.bytes)) {
      if (this.client.status.is !== 'closed') await this.download(name);
    }
  }

  private async download(name: string): Promise<ArrayBuffer | null> {
    const asset = this.assets.get(name);
    if (!asset || this.failed.has(name)) return null;
    const download =
      this.downloads.get(name) ??
      this.client.download(asset).catch((error: unknown) => {
        this.downloads.delete(name);
        return this.fail(name, error);
      });
    this.downloads.set(name, download);
    return download;
  }

  private fail(name: string, error: unknown): null {
    this.failed.add(name);
    if (this.client.status.is === 'closed' || this.warned.has(name)) return null;
    this.warned.add(name);
    console.warn(`The sound "${name}" can't be played: ${String(error)}`);
    return null;
  }
}
