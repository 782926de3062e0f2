import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { placesIn } from './places.js';
import { BuildError } from './tools.js';

const SDK = fileURLToPath(new URL('../src', import.meta.url));

/**
 * Joins the mission and the SDK in one module that has the component's exports.
 * @param {import('./tools.js').Tools} tools
 * @param {string} folder
 * @param {string} entry
 */
export async function bundle({ esbuild }, folder, entry) {
  // `require` puts the author's top-level code off until `start`. Run at build time, it could not reach the host.
  const contents = `
    import { exportsFor } from ${JSON.stringify(path.join(SDK, 'runtime.ts'))};
    export const { runtime, roster } = exportsFor(() => require(${JSON.stringify(`./${entry}`)}).default);`;

  const built = await esbuild
    .build({
      stdin: { contents, resolveDir: folder },
      absWorkingDir: folder,
      bundle: true,
      external: ['runhost:*'],
      format: 'esm',
      platform: 'neutral',
      mainFields: ['module', 'main'],
      target: 'es2023',
      // As generators they run on the SDK's promises (src/promise.ts), and not on the engine's.
      supported: { 'async-await': false, 'async-generator': false, 'for-await': false },
      // Bundling renames functions whose names clash, and a backtrace should have the author's.
      keepNames: true,
      sourcemap: 'external',
      outfile: 'mission.js',
      write: false,
      logLevel: 'warning',
    })
    .catch((/** @type {unknown} */ error) => {
      throw error instanceof Error && 'errors' in error ? new BuildError("The mission doesn't bundle.") : error;
    });

  const output = (/** @type {string} */ end) => built.outputFiles.find((file) => file.path.endsWith(end))?.text ?? '';
  const isAuthors = (/** @type {string} */ source) =>
    source !== '<stdin>' && !path.resolve(folder, source).startsWith(SDK + path.sep);
  // At the end, where it moves none of the lines that it describes.
  return `${output('.js')}\nconst RUNHOST_PLACES = ${JSON.stringify(placesIn(output('.map'), isAuthors))};\n`;
}
