import type { BuiltInSound } from '../../../client/index.js';
import { CATALOGUE, isBuiltIn } from './catalogue.js';
import type { Cue } from './cue.js';
import type { SoundFiles } from './sound-files.js';
import type { Synthesised } from './synth/worker.js';

export interface Recording {
  buffer: AudioBuffer;
  /** It doesn't start or end in silence. */
  goesRound: boolean;
}

/** Beyond this the least recently started recordings are dropped. It holds three pieces of music and all else. */
const MOST_BYTES = 80e6;
/** These would be missed if they came late, and take a few milliseconds to make. */
const MADE_AHEAD: BuiltInSound[] = ['click', 'shot', 'step', 'jump', 'land', 'hit', 'hurt', 'beep', 'go', 'impact'];

/** Recordings by name: a mission's files, or else the built-in sounds. Each is made when it is first asked for. */
export class Library {
  /** Called whenever one has become ready, or has failed. */
  onChange: () => void = () => undefined;

  /** The least recently used first. A file's key is its name, and a built-in sound's starts with a space. */
  private readonly ready = new Map<string, Recording>();
  private readonly coming = new Set<string>();
  /** Music has a worker of its own, so that a shot never waits behind it. */
  private readonly workers = new Map<'music' | 'effects', Worker>();

  constructor(
    private readonly context: BaseAudioContext,
    private readonly files: SoundFiles,
  ) {
    for (const name of MADE_AHEAD) this.get({ name });
  }

  /** Null for a name that means nothing here. */
  get({ name, file }: Pick<Cue, 'name' | 'file'>): Recording | 'coming' | null {
    const own = [file, name].find((name) => name !== undefined && this.files.has(name));
    if (own !== undefined) return this.find(own, () => void this.decode(own));
    return isBuiltIn(name) ? this.find(` ${name}`, () => this.workerFor(name).postMessage(name)) : null;
  }

  private find(key: string, make: () => void): Recording | 'coming' {
    const recording = this.ready.get(key);
    if (recording) {
      this.ready.delete(key);
      this.ready.set(key, recording);
    } else if (!this.coming.has(key)) {
      this.coming.add(key);
      make();
    }
    return recording ?? 'coming';
  }

  private async decode(name: string): Promise<void> {
    const buffer = await this.files.decode(name, this.context);
    this.arrived(name, buffer && { buffer, goesRound: false });
  }

  private workerFor(name: BuiltInSound): Worker {
    const job = CATALOGUE[name].form === 'music' ? 'music' : 'effects';
    let worker = this.workers.get(job);
    if (!worker) {
      worker = new Worker(new URL('./synth/worker.ts', import.meta.url), { type: 'module' });
      worker.onmessage = ({ data }: MessageEvent<Synthesised>) => this.synthesised(data);
      this.workers.set(job, worker);
    }
    return worker;
  }

  private synthesised({ name, sampleRate, channels }: Synthesised): void {
    const buffer = this.context.createBuffer(channels.length, channels[0]?.length ?? 1, sampleRate);
    channels.forEach((samples, channel) => buffer.copyToChannel(samples, channel));
    this.arrived(` ${name}`, { buffer, goesRound: CATALOGUE[name].form !== 'brief' });
  }

  private arrived(key: string, recording: Recording | null): void {
    this.coming.delete(key);
    if (recording) this.ready.set(key, recording);
    let bytes = [...this.ready.values()].reduce((sum, kept) => sum + bytesOf(kept), 0);
    for (const [oldest, kept] of this.ready) {
      if (bytes <= MOST_BYTES || oldest === key) break;
      this.ready.delete(oldest);
      bytes -= bytesOf(kept);
    }
    this.onChange();
  }
}

const bytesOf = ({ buffer }: Recording) => buffer.length * buffer.numberOfChannels * Float32Array.BYTES_PER_ELEMENT;
