// The processes and the temporary folder of one measurement. None outlives it, or the driver.

import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface, type Interface } from 'node:readline';

const LONGEST_START_MS = 60_000;
const LOG_LINES_KEPT = 10;

/** Every flag of runhost is also a variable, and the caller's must not point a trial at a real database. */
const cleanEnvironment = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !name.startsWith('RUNHOST_')),
);

export type Cores = number | number[];

export class PinnedProcess {
  readonly pid: number;
  readonly ended: Promise<void>;
  readonly errorLines: Interface;
  output = '';
  readonly #name: string;
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #log: string[] = [];

  constructor(core: Cores, command: string[], environment: Record<string, string>) {
    this.#name = command.join(' ');
    // In a group of its own, so that its children can be ended with it.
    this.#child = spawn('taskset', ['--cpu-list', String(core), ...command], {
      env: { ...cleanEnvironment, ...environment },
      detached: true,
    });
    if (this.#child.pid === undefined) throw new Error(`could not start ${this.#name}`);
    this.pid = this.#child.pid;
    this.ended = new Promise((resolve) => this.#child.once('close', () => resolve()));
    this.#child.stdout.setEncoding('utf8').on('data', (text: string) => (this.output += text));
    this.errorLines = createInterface(this.#child.stderr).on('line', (line) => {
      if (this.#log.push(line) > LOG_LINES_KEPT) this.#log.shift();
    });
  }

  get isRunning(): boolean {
    return this.#child.exitCode === null && this.#child.signalCode === null;
  }

  failure(what: string): Error {
    return new Error([`${this.#name} ${what}`, ...this.#log].join('\n    '));
  }

  /** The URL that a server says it listens on. */
  listening(): Promise<string> {
    return new Promise((resolve, reject) => {
      setTimeout(() => reject(this.failure('did not start in time')), LONGEST_START_MS).unref();
      void this.ended.then(() => reject(this.failure('ended before it listened')));
      this.#child.stdout.on('data', () => {
        const url = /^listening on (\S+)\n/m.exec(this.output)?.[1];
        if (url) resolve(url);
      });
    });
  }

  /** The JSON that it has printed when it ends, whatever its exit status. */
  async report<Report>(longestS: number): Promise<Report> {
    const limit = AbortSignal.timeout(Math.ceil(longestS * 1000));
    limit.onabort = () => this.kill();
    await this.ended;
    try {
      return JSON.parse(this.output) as Report;
    } catch {
      throw this.failure(limit.aborted ? `did not end within ${longestS} s` : 'printed no report');
    }
  }

  kill(): void {
    if (this.isRunning) process.kill(-this.pid, 'SIGKILL');
  }
}

export class Stage {
  readonly folder = mkdtempSync(join(tmpdir(), 'runhost-bench-'));
  readonly #processes: PinnedProcess[] = [];

  static async use<Result>(work: (stage: Stage) => Promise<Result>): Promise<Result> {
    const stage = new Stage();
    const clear = () => stage.#clear();
    process.once('exit', clear);
    try {
      return await work(stage);
    } finally {
      clear();
      // Closing thousands of sockets takes a while, which the next measurement must not pay for.
      await Promise.all(stage.#processes.map(({ ended }) => ended));
      process.off('exit', clear);
    }
  }

  start(core: Cores, command: string[], environment: Record<string, string> = {}): PinnedProcess {
    const started = new PinnedProcess(core, command, environment);
    this.#processes.push(started);
    return started;
  }

  #clear(): void {
    for (const started of this.#processes) started.kill();
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

// A signal's default is to end the process without its exit handlers.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
  process.on(signal, () => process.exit(128 + constants.signals[signal]));
}
