import { createRequire } from 'node:module';
import path from 'node:path';

/** A mistake for the author to mend: its message is all that is printed. */
export class BuildError extends Error {}

/**
 * Loads the tools from the mission's folder. npm installs nothing beside an SDK that is linked from outside it.
 * @param {string} folder
 */
export function loadTools(folder) {
  const require = createRequire(path.join(folder, 'package.json'));
  /** @type {(name: string) => unknown} */
  const load = (name) => {
    try {
      return require(name);
    } catch (error) {
      throw new BuildError(`${name} doesn't load. Run \`npm install\` in ${folder}.\n${String(error)}`);
    }
  };
  return {
    ts: /** @type {typeof import('typescript')} */ (load('typescript')),
    esbuild: /** @type {typeof import('esbuild')} */ (load('esbuild')),
    qjs: /** @type {typeof import('componentize-qjs')} */ (load('componentize-qjs')),
    qjsAddon: Object.keys(require.cache).find((file) => /componentize-qjs[^/\\]*\.node$/.test(file)),
  };
}

/** @typedef {ReturnType<typeof loadTools>} Tools */
