// dist/inputs.json says what the last build was made of. `runhost mission dev` watches its `files`.

import { readdirSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { buildScripts, digestOf, readIfThere, SDK, WIT, writeWhole } from './files.js';

/** @import { Tools } from './tools.js' */

/**
 * Paths are relative to the mission, and each has a digest.
 * @typedef {object} Inputs
 * @property {Record<string, string>} files The author's and the SDK's.
 * @property {Record<string, string>} packages The files of other npm packages.
 * @property {Record<string, string>} folders Those in which a new file would be checked or imported.
 * @property {string} builder
 * @property {string} output
 */

const RECORD = 'dist/inputs.json';
const CODE = /\.([cm]?[jt]sx?|json)$/;
/** In place of a digest, which may not be of what the build read. */
const CHANGED_MEANWHILE = 'changed during the build';

/**
 * @param {Tools} tools
 * @param {string} output
 */
export function isUpToDate(tools, output) {
  /** @type {(digests: Record<string, string>, digest: (name: string) => string) => boolean} */
  const areSame = (digests, digest) => Object.entries(digests).every(([name, was]) => digest(name) === was);
  try {
    /** @type {unknown} */
    const parsed = JSON.parse(readIfThere(RECORD)?.toString() ?? '');
    const last = /** @type {Inputs} */ (parsed);
    return (
      last.builder === builder(tools) &&
      areSame({ ...last.files, ...last.packages, [output]: last.output }, digestOfFile) &&
      areSame(last.folders, digestOfFolder)
    );
  } catch {
    // There is no usable record, or a folder or a tool is gone. A build says what is wrong.
    return false;
  }
}

export function forgetInputs() {
  rmSync(RECORD, { force: true });
}

/**
 * @param {Tools} tools
 * @param {string} output
 * @param {string[]} read
 * @param {string[]} folders
 */
export function recordInputs(tools, output, read, folders) {
  const all = [...read, ...buildScripts(), WIT, path.resolve('package.json')];
  const isOfSdk = (/** @type {string} */ file) => file === WIT || /^(bin|src)[/\\]/.test(path.relative(SDK, file));
  const isOfPackage = (/** @type {string} */ file) => !isOfSdk(file) && /(^|\/)node_modules\//.test(relative(file));
  /** @type {Inputs} */
  const inputs = {
    files: digestsOf(
      all.filter((file) => !isOfPackage(file)),
      digestOfFile,
    ),
    packages: digestsOf(all.filter(isOfPackage), digestOfFile),
    folders: digestsOf(folders, digestOfFolder),
    builder: builder(tools),
    output: digestOfFile(output),
  };
  writeWhole(RECORD, `${JSON.stringify(inputs, undefined, 2)}\n`);
}

/** @param {Tools} tools */
function builder(tools) {
  return [relative(SDK), ...tools.versions].join(' ');
}

/** @param {string} file */
function relative(file) {
  return path.relative('.', file).replaceAll(path.sep, '/') || '.';
}

/**
 * @param {string[]} paths
 * @param {(name: string) => string} digest
 */
function digestsOf(paths, digest) {
  const entries = [...new Set(paths.map(relative))].sort().map((name) => {
    const found = digest(name);
    const changedAt = statSync(name, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    return /** @type {const} */ ([name, changedAt < performance.timeOrigin ? found : CHANGED_MEANWHILE]);
  });
  return Object.fromEntries(entries);
}

/** @param {string} file */
function digestOfFile(file) {
  const content = readIfThere(file);
  return content ? digestOf(content) : 'missing';
}

/**
 * Of the names of the code in it, at any depth.
 * @param {string} folder
 * @returns {string}
 */
function digestOfFolder(folder) {
  const names = readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const { name } = entry;
    if (name.startsWith('.') || name === 'node_modules' || path.join(folder, name) === 'dist') return [];
    if (entry.isDirectory()) return [`${name}/${digestOfFolder(path.join(folder, name))}`];
    return CODE.test(name) ? [name] : [];
  });
  return digestOf(names.sort().join('\n'));
}
