// Builds the mission in the current folder: src/mission.ts becomes dist/mission.wasm.

import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { bundle } from './bundle.js';
import { sealedEngine } from './engine.js';
import { BuildError, loadTools } from './tools.js';
import { typecheck } from './typecheck.js';

const ENTRY = 'src/mission.ts';
const OUTPUT = 'dist/mission.wasm';
const WIT = fileURLToPath(new URL('../../wit/mission.wit', import.meta.url));

try {
  const folder = process.cwd();
  // A build that fails must not leave the last one to be taken for it.
  rmSync(OUTPUT, { force: true });
  if (!existsSync(ENTRY)) throw new BuildError(`There is no ${ENTRY} in ${folder}.`);
  const tools = loadTools(folder);
  typecheck(tools, folder, ENTRY);
  const { component } = await tools.qjs.componentize({
    witPath: WIT,
    jsSource: await bundle(tools, folder, ENTRY),
    runtimeBytes: sealedEngine(tools.qjsAddon),
  });
  mkdirSync(path.dirname(OUTPUT), { recursive: true });
  writeFileSync(OUTPUT, component);
} catch (error) {
  if (!(error instanceof BuildError)) throw error;
  console.error(error.message);
  process.exitCode = 1;
}
