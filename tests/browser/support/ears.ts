import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import type { Player } from './player.js';
import { BINARY, type Server } from './server.js';

const PROBE = resolve(import.meta.dirname, '../../missions/built/probe.wasm');
const PROBE_MANIFEST = resolve(import.meta.dirname, '../../missions/probe/mission.toml');
const FIELD = 'box at 0 -1 0 size 200 1 200\nspawn at 0 0 0 repeat 4 step 3 0 0\n';
const WAV_RATE = 22_050;

export const AUDIBLE = 0.02;
/** The pitch of the built-in `beep`. */
export const BEEP_HZ = 523;

/** What goes to the speakers, over the last two thirds of a second. */
export interface Heard {
  peak: number;
  /** The strongest frequency. */
  hz: number;
}

export const isTone = ({ peak, hz }: Heard, wanted: number, share = 0.02): boolean =>
  peak > AUDIBLE && Math.abs(hz / wanted - 1) < share;

declare const speakerTap: { analyser?: AnalyserNode };

/** Call before the page loads. Gives a function that says what the game, in the page or in its frame, sends out. */
export async function tapSpeakers({ page }: Player): Promise<() => Promise<Heard>> {
  await page.addInitScript(() => {
    Object.assign(window, { speakerTap: {} });
    const connect = Reflect.get(AudioNode.prototype, 'connect') as (this: AudioNode, to: AudioNode) => AudioNode;
    Reflect.set(AudioNode.prototype, 'connect', function (this: AudioNode, to: AudioNode) {
      if (to instanceof AudioDestinationNode) {
        speakerTap.analyser ??= new AnalyserNode(this.context, { fftSize: 32768, smoothingTimeConstant: 0 });
        connect.call(this, speakerTap.analyser);
      }
      return connect.call(this, to);
    });
  });
  return () =>
    (page.mainFrame().childFrames()[0] ?? page).evaluate(() => {
      const { analyser } = speakerTap;
      if (analyser?.context.state !== 'running') return { peak: 0, hz: 0 };
      const samples = new Float32Array(analyser.fftSize);
      const spectrum = new Float32Array(analyser.frequencyBinCount);
      analyser.getFloatTimeDomainData(samples);
      analyser.getFloatFrequencyData(spectrum);
      const strongest = spectrum.indexOf(spectrum.reduce((a, b) => Math.max(a, b)));
      return {
        peak: samples.reduce((peak, sample) => Math.max(peak, Math.abs(sample)), 0),
        hz: (strongest * analyser.context.sampleRate) / analyser.fftSize,
      };
    });
}

/** Half a second of a sine, as a 16-bit mono WAV file. */
export function wavOf(hz: number): Buffer {
  const samples = Int16Array.from(
    { length: WAV_RATE / 2 },
    (_, i) => 9000 * Math.sin((2 * Math.PI * hz * i) / WAV_RATE),
  );
  const head = Buffer.from('RIFF....WAVEfmt ....................data....');
  head.writeUInt32LE(36 + samples.byteLength, 4);
  head.writeUInt32LE(16, 16);
  head.writeUInt16LE(1, 20);
  head.writeUInt16LE(1, 22);
  head.writeUInt32LE(WAV_RATE, 24);
  head.writeUInt32LE(2 * WAV_RATE, 28);
  head.writeUInt16LE(2, 32);
  head.writeUInt16LE(16, 34);
  head.writeUInt32LE(samples.byteLength, 40);
  return Buffer.concat([head, Buffer.from(samples.buffer)]);
}

/** What `wavOf` gives, encoded by `oggenc -q 0` or `lame -b 32`. */
export const tone = (file: string): Buffer => readFileSync(resolve(import.meta.dirname, 'tones', file));

/** Puts a player on an empty field with the probe. Each of `files` is a sound, named as the file without its ending. */
export async function onFieldWithSounds(server: Server, player: Player, files: Record<string, Buffer>, tables = '') {
  const id = `test-${randomUUID().slice(0, 8)}`;
  const manifest = [
    `id = "${id}"\nversion = "1.0.0"\nmode = "coop"\nteams = [{ max = 4 }]\nmaps = { only = "only.blockout" }`,
    /^\[params\]\n(.+\n)+/m.exec(await readFile(PROBE_MANIFEST, 'utf8'))?.[0],
    '[sounds]',
    ...Object.keys(files).map((file) => `${file.replace(/\..*/, '')} = "${file}"`),
    tables,
  ];
  const folder = await mkdtemp(join(tmpdir(), 'runhost-sounds-'));
  try {
    const contents = { ...files, 'mission.toml': manifest.join('\n'), 'only.blockout': FIELD };
    for (const [file, content] of Object.entries(contents)) await writeFile(join(folder, file), content);
    const artifact = join(folder, 'artifact.wasm');
    await promisify(execFile)(BINARY, ['mission', 'build', folder, '--component', PROBE, '--out', artifact]);
    const headers = { Authorization: `Bearer ${server.key}`, 'Content-Type': 'application/wasm' };
    const body = new Blob([await readFile(artifact)]);
    const response = await fetch(`${server.url}/api/v1/artifacts`, { method: 'POST', headers, body });
    if (!response.ok) throw new Error(await response.text());
  } finally {
    await rm(folder, { recursive: true });
  }
  const run = await server.openRun({ mission: id, seats: [{ account: 'ada' }] });
  await player.page.goto(server.gamePage(run.joinUrl(0)));
  await player.playing();
}
