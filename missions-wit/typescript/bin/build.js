// Builds the mission in the current folder: src/mission.ts becomes dist/mission.wasm.

import { existsSync, rmSync } from 'node:fs';
import { bundleMission, bundleSdk } from './bundle.js';
import { componentOf } from './component.js';
import { writeWhole } from './files.js';
import { forgetInputs, isUpToDate, recordInputs } from './inputs.js';
import { programOf } from './program.js';
import { BuildError, Tools } from './tools.js';
import { typecheck } from './typecheck.js';

const ENTRY = 'src/mission.ts';
const OUTPUT = 'dist/mission.wasm';

try {
  const tools = new Tools(process.cwd());
  if (!isUpToDate(tools, OUTPUT)) await build(tools);
} catch (error) {
  if (!(error instanceof BuildError)) throw error;
  console.error(error.message);
  process.exitCode = 1;
}

/** @param {Tools} tools */
async function build(tools) {
  // A build that fails must not leave the last one to be taken for it.
  rmSync(OUTPUT, { force: true });
  forgetInputs();
  if (!existsSync(ENTRY)) throw new BuildError(`There is no ${ENTRY} in ${tools.folder}.`);

  const sdk = await bundleSdk(tools);
  const mission = await bundleMission(tools, ENTRY, sdk.names).catch((/** @type {unknown} */ error) => {
    // Where both complain, the compiler's words are the better.
    typecheck(tools, ENTRY);
    throw error;
  });
  const [component, checked] = await Promise.all([
    componentOf(tools, sdk.code, programOf(tools, mission)),
    // componentize-qjs has threads of its own, so this runs beside it.
    Promise.resolve().then(() => typecheck(tools, ENTRY)),
  ]);

  writeWhole(OUTPUT, component);
  recordInputs(tools, OUTPUT, [...sdk.files, ...mission.files, ...checked.files], checked.folders);
}
