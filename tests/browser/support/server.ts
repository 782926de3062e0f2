import { execFile, spawn, type ChildProcess } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import type { RunResult } from '../../../host/web/src/client/index.js';

export const BINARY = process.env.RUNHOST_BIN ?? resolve(import.meta.dirname, '../../../target/debug/runhost');

const PROBE = resolve(import.meta.dirname, '../../missions/built/probe.wasm');
const PROBE_MANIFEST = resolve(import.meta.dirname, '../../missions/probe/mission.toml');

export interface RunOrder {
  mission: string;
  seats: { account: string; name?: string; team?: number; bot?: boolean }[];
  params?: Record<string, number>;
  timing?: Record<string, number>;
  seed?: number;
}

interface Launched {
  url: string;
  child: ChildProcess;
}

async function listen(args: string[], env: NodeJS.ProcessEnv): Promise<Launched> {
  const child = spawn(BINARY, args, { env, stdio: ['ignore', 'pipe', 'pipe'] });
  process.once('exit', () => child.kill('SIGKILL'));
  let log = '';
  child.stderr.on('data', (piece: Buffer) => (log += piece.toString()));
  const url = await new Promise<string>((listening, failed) => {
    child.once('error', failed).once('close', () => failed(new Error(`runhost ended before it listened:\n${log}`)));
    createInterface(child.stdout).on('line', (line) => {
      const address = /^listening on (\S+)/.exec(line)?.[1];
      if (address) listening(address);
    });
  });
  return { url, child };
}

/** The real `runhost`, on a free port and an empty data folder. */
export class Server {
  private constructor(
    readonly url: string,
    readonly key: string,
    private child: ChildProcess,
    private readonly data: string,
    private readonly launch: (port: string) => Promise<Launched>,
  ) {}

  static async start(command = ['serve'], variables: Record<string, string> = {}): Promise<Server> {
    if (!existsSync(BINARY)) throw new Error(`${BINARY} is missing: run \`cargo build\`, or set RUNHOST_BIN`);
    const [key, data] = [randomUUID(), await mkdtemp(join(tmpdir(), 'runhost-'))];
    // A browser that draws without a GPU makes the server late, which is no reason to refuse rooms here.
    const env = { ...process.env, RUNHOST_API_KEY: key, RUNHOST_TOO_SLOW_MS: '100000', RUNHOST_HEAVY_ROOM_MS: '0' };
    const launch = (port: string) => listen([...command, '--port', port, '--data', data], { ...env, ...variables });
    const { url, child } = await launch('0');
    return new Server(url, key, child, data, launch);
  }

  get pid(): number | undefined {
    return this.child.pid;
  }

  async kill(): Promise<void> {
    if (this.child.kill('SIGKILL')) await once(this.child, 'exit');
  }

  /** Resolves once it has drained and exited. */
  async terminate(): Promise<void> {
    if (this.child.kill('SIGTERM')) await once(this.child, 'exit');
  }

  /** After `kill`: on the same port and data folder. */
  async restart(): Promise<void> {
    this.child = (await this.launch(new URL(this.url).port)).child;
  }

  /** The mission that does what it is told. Its rounds end on a command, so a slow browser can't be too late for one. */
  async publishProbe(): Promise<void> {
    await this.publish(PROBE);
  }

  /** The probe on a map of the caller's, with more `kinds` in the manifest's words. Returns the new mission's id. */
  async publishProbeOn(blockout: string, kinds = ''): Promise<string> {
    const params = /^\[params\]\n(.+\n)+/m.exec(await readFile(PROBE_MANIFEST, 'utf8'))?.[0] ?? '';
    return this.publishOn(blockout, PROBE, params + kinds);
  }

  /** Builds a co-op mission from code that is built, a map, and the manifest's other `tables`. Returns its id. */
  async publishOn(blockout: string, component: string, tables: string): Promise<string> {
    const id = `test-${randomUUID().slice(0, 8)}`;
    const folder = join(this.data, id);
    const head = `id = "${id}"\nversion = "1.0.0"\nmode = "coop"\nteams = [{ max = 4 }]`;
    await mkdir(folder);
    await writeFile(join(folder, 'mission.toml'), `${head}\nmaps = { only = "only.blockout" }\n${tables}`);
    await writeFile(join(folder, 'only.blockout'), blockout);
    const artifact = join(folder, 'artifact.wasm');
    await promisify(execFile)(BINARY, ['mission', 'build', folder, '--component', component, '--out', artifact]);
    await this.publish(artifact);
    return id;
  }

  /** Opens a run with no countdown, unless the order asks for one. */
  async openRun(order: RunOrder): Promise<{ id: string; joinUrl: (seat: number) => string }> {
    const timing = { gatherS: 120, countdownS: 0, ...order.timing };
    const run = (await this.api('POST', 'runs', { ...order, timing })) as { id: string; seats: { joinUrl: string }[] };
    return { id: run.id, joinUrl: (seat) => run.seats[seat]?.joinUrl ?? '' };
  }

  async closeRun(id: string): Promise<void> {
    await this.api('DELETE', `runs/${id}`);
  }

  async moveRun(id: string): Promise<void> {
    await this.api('POST', `runs/${id}/move`, {});
  }

  async reachableServers(): Promise<number> {
    const { servers } = (await this.api('GET', 'servers')) as { servers: { reachable: boolean }[] };
    return servers.filter(({ reachable }) => reachable).length;
  }

  async resultOf(id: string): Promise<RunResult | null> {
    return ((await this.api('GET', `runs/${id}`)) as { result: RunResult | null }).result;
  }

  async playLevel(mission: string, account: string): Promise<string> {
    return ((await this.api('POST', `levels/${mission}/play`, { account })) as { joinUrl: string }).joinUrl;
  }

  gamePage(joinUrl: string): string {
    return `${this.url}/play#join=${encodeURIComponent(joinUrl)}`;
  }

  async stop(): Promise<void> {
    // Asked nicely, it would wait for its runs to end.
    await this.kill();
    await rm(this.data, { recursive: true, force: true });
  }

  async publish(artifact: string): Promise<void> {
    await this.api('POST', 'artifacts', new Blob([await readFile(artifact)]));
  }

  private async api(method: string, path: string, content?: Blob | object): Promise<unknown> {
    const [type, body] =
      content instanceof Blob ? ['application/wasm', content] : ['application/json', JSON.stringify(content)];
    const headers = { Authorization: `Bearer ${this.key}`, 'Content-Type': type };
    const response = await fetch(`${this.url}/api/v1/${path}`, { method, headers, body });
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${await response.text()}`);
    return response.status === 204 ? null : response.json();
  }
}

/** A `hold-out` that nothing disturbs and that outlasts any test, with a seat for each name. */
export function quietRun(...names: string[]): RunOrder {
  const seats = names.map((name, index) => ({ account: `account-${index}`, name }));
  return { mission: 'hold-out', params: { seconds: 600, enemies: 0 }, seats };
}
