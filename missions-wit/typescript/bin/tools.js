import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { Script } from 'node:vm';
import { Cache } from './files.js';

const NAMES = ['typescript', 'esbuild', 'componentize-qjs'];

/** A mistake for the author to mend: its message is all that is printed. */
export class BuildError extends Error {}

/**
 * The tools in the mission's folder, each loaded when it is first needed. npm installs nothing beside an SDK that is
 * linked from outside that folder.
 */
export class Tools {
  #require;
  /** @type {unknown} */
  #typescript;

  /** @param {string} folder */
  constructor(folder) {
    this.folder = folder;
    this.#require = createRequire(path.join(folder, 'package.json'));
  }

  get versions() {
    const versionOf = (/** @type {string} */ name) =>
      /** @type {{ version: string }} */ (this.#load(name, () => this.#require(`${name}/package.json`))).version;
    return NAMES.map((name) => `${name}@${versionOf(name)}`);
  }

  get ts() {
    this.#typescript ??= this.#load('typescript', () => this.#requireCompiled('typescript'));
    return /** @type {typeof import('typescript')} */ (this.#typescript);
  }

  get esbuild() {
    return /** @type {typeof import('esbuild')} */ (this.#load('esbuild'));
  }

  get qjs() {
    const api = /** @type {typeof import('componentize-qjs')} */ (this.#load('componentize-qjs'));
    const addon = Object.keys(this.#require.cache).find((file) => /componentize-qjs[^/\\]*\.node$/.test(file));
    return { componentize: api.componentize, addon };
  }

  /**
   * @param {string} name
   * @param {() => unknown} load
   */
  #load(name, load = () => /** @type {unknown} */ (this.#require(name))) {
    try {
      return load();
    } catch (error) {
      throw new BuildError(`${name} doesn't load. Run \`npm install\` in ${this.folder}.\n${String(error)}`);
    }
  }

  /**
   * `require` for a package of one large file, which keeps V8's bytecode for the next build. Node 20 has no such cache.
   * @param {string} name
   */
  #requireCompiled(name) {
    const filename = this.#require.resolve(name);
    const cache = new Cache(`${name}.v8`, [this.versions, process.versions.v8, process.arch]);
    const cachedData = cache.read();
    const source = `(function (module, exports, require, __filename, __dirname) {${readFileSync(filename, 'utf8')}\n})`;
    const script = new Script(source, { filename, cachedData });
    // By then it also has the functions that were compiled at their first call.
    if (!cachedData || script.cachedDataRejected) process.once('exit', () => cache.write(script.createCachedData()));

    const module = { exports: {} };
    /** @type {unknown} */
    const run = script.runInThisContext();
    const values = [module, module.exports, createRequire(filename), filename, path.dirname(filename)];
    /** @type {(...values: unknown[]) => void} */ (run)(...values);
    return module.exports;
  }
}
