// Writes the SDK's reference to dist/docs in the current folder, and prints the path of its front page.

import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { SDK } from './files.js';
import { BuildError } from './tools.js';

const OUTPUT = 'dist/docs';
/** npm fetches these on first use and keeps them in its cache, so a mission that never asks has none of them. */
const TOOLS = ['typedoc@0.28.20', 'typedoc-plugin-missing-exports@4.1.4', `typescript@${typescriptVersion()}`];

// TypeDoc works on a copy. It takes a path for a glob, and so finds nothing in a folder with brackets in its name. And
// if npm saw the mission's own TypeScript, it would give TypeDoc the newest in place of the pinned one.
const copy = realpathSync(mkdtempSync(path.join(tmpdir(), 'runhost-sdk-')));
try {
  for (const part of ['package.json', 'src', 'bin']) {
    cpSync(path.join(SDK, part), path.join(copy, part), { recursive: true });
  }
  runTypedoc();
  const frontPage = path.resolve(OUTPUT, 'index.html');
  if (!existsSync(frontPage)) throw new BuildError(`TypeDoc ran, but didn't write ${frontPage}.`);
  console.log(frontPage);
} catch (error) {
  if (!(error instanceof BuildError)) throw error;
  console.error(error.message);
  process.exitCode = 1;
} finally {
  rmSync(copy, { recursive: true });
}

function runTypedoc() {
  const bin = path.join(copy, 'bin');
  const { status, error } = npm([
    'exec',
    '--yes',
    '--prefer-offline',
    '--loglevel=error',
    `--prefix=${bin}`,
    ...TOOLS.map((tool) => `--package=${tool}`),
    '--',
    ...['typedoc', '--options', path.join(bin, 'typedoc.config.js'), '--out', OUTPUT],
  ]);
  if (error) throw new BuildError(`The reference needs npm, which doesn't run: ${error.message}`);
  if (status !== 0) {
    throw new BuildError(
      "The reference wasn't written; npm or TypeDoc says why above. The first use needs the npm registry, for TypeDoc.",
    );
  }
}

/**
 * All that it prints goes to standard error, which leaves standard output to the path.
 * @param {string[]} args
 */
function npm(args) {
  /** @type {import('node:child_process').StdioOptions} */
  const stdio = ['ignore', process.stderr, process.stderr];
  // There npm is a batch file, which only a shell can run.
  if (process.platform === 'win32') return spawnSync(`npm "${args.join('" "')}"`, { stdio, shell: true });
  return spawnSync('npm', args, { stdio });
}

function typescriptVersion() {
  /** @type {(text: string) => { peerDependencies: { typescript: string } }} */
  const parse = JSON.parse;
  return parse(readFileSync(path.join(SDK, 'package.json'), 'utf8')).peerDependencies.typescript;
}
