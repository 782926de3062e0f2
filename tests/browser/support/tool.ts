import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { onTestFinished } from 'vitest';
import { BINARY } from './server.js';

/** An empty folder that lasts as long as the test. */
export async function scratchFolder(): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), 'runhost-'));
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  return folder;
}

export const runTool = (...args: string[]) => promisify(execFile)(BINARY, args);

/** Runs a command that serves a page until the test ends, and returns the address that it prints. */
export function serveTool(...args: string[]): Promise<string> {
  const child = spawn(BINARY, [...args, '--port', '0'], { stdio: ['ignore', 'pipe', 'pipe'] });
  process.once('exit', () => child.kill('SIGKILL'));
  onTestFinished(async () => {
    if (child.kill()) await once(child, 'exit');
  });
  let log = '';
  child.stderr.on('data', (piece: Buffer) => (log += piece.toString()));
  return new Promise((serving, failed) => {
    child.once('error', failed).once('close', () => failed(new Error(`runhost ended before it served:\n${log}`)));
    createInterface(child.stdout).on('line', (line) => {
      const address = /^(?:Play|Watch) at (\S+)/.exec(line)?.[1];
      if (address) serving(address);
    });
  });
}
