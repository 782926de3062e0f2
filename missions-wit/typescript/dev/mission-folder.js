import { cpSync, mkdtempSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

export const SDK = path.resolve(import.meta.dirname, '..');
export const BUILD = 'runhost-sdk/typescript/bin/build.js';

/** A temporary folder, laid out as `runhost mission new` does, with the tools that are installed here and no source. */
export function missionFolder() {
  const folder = realpathSync(mkdtempSync(path.join(tmpdir(), 'runhost sdk é%')));
  const inFolder = (/** @type {string} */ file) => path.join(folder, file);
  for (const part of ['wit', 'typescript/package.json', 'typescript/src', 'typescript/bin']) {
    cpSync(path.join(SDK, '..', part), inFolder(`runhost-sdk/${part}`), { recursive: true });
  }
  symlinkSync(path.join(SDK, 'node_modules'), inFolder('node_modules'), 'junction');
  const sdk = './runhost-sdk/typescript';
  const compilerOptions = { paths: { 'runhost-sdk': [`${sdk}/src/index.ts`] } };
  const tsconfig = { extends: `${sdk}/src/tsconfig.mission.json`, compilerOptions, include: ['src'] };
  writeFileSync(inFolder('tsconfig.json'), JSON.stringify(tsconfig));
  writeFileSync(inFolder('package.json'), JSON.stringify({ scripts: { build: `node ${BUILD}` } }));
  return folder;
}
