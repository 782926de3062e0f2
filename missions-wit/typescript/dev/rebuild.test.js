// What a build reads, keeps and skips. The tests share one mission, and each leaves it built.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { after, before, test } from 'node:test';
import { BUILD, missionFolder } from './mission-folder.js';

const folder = missionFolder();
const outside = mkdtempSync(`${folder}-outside`);
const inFolder = (/** @type {string} */ file) => path.resolve(folder, file);
const OUTPUT = inFolder('dist/mission.wasm');

const MISSION = `import { mission } from 'runhost-sdk';
import { word } from './linked.js';
import { library } from 'library';
export default mission(() => (console.log(word, library), {}));`;

/** @type {(file: string, text: string) => void} */
function write(file, text) {
  mkdirSync(path.dirname(inFolder(file)), { recursive: true });
  writeFileSync(inFolder(file), text);
}

const tryBuild = () => spawnSync(process.execPath, [BUILD], { cwd: folder, encoding: 'utf8' });

function build() {
  const { status, stderr } = tryBuild();
  assert.equal(status, 0, stderr);
  return readFileSync(OUTPUT);
}

/** Each writing of a file gives it another. */
function stampOf(/** @type {string} */ file) {
  const { ino, mtimeNs } = statSync(inFolder(file), { bigint: true });
  return [ino, mtimeNs];
}

before(() => {
  write('src/mission.ts', MISSION);
  write('src/node_modules/library/index.ts', 'export const library = "first library";');
  write(path.join(outside, 'word.ts'), 'export const word = "first word";');
  symlinkSync(path.join(outside, 'word.ts'), inFolder('src/linked.ts'));
  build();
});

after(() => [folder, outside].forEach((each) => rmSync(each, { recursive: true })));

void test("inputs.json lists the author's files and the SDK's, and no other package's", () => {
  /** @type {(text: string) => { files: Record<string, string> }} */
  const parse = JSON.parse;
  const files = Object.keys(parse(readFileSync(inFolder('dist/inputs.json'), 'utf8')).files);
  const isOfSdk = (/** @type {string} */ file) => file.startsWith('runhost-sdk/');
  assert.deepEqual(
    files.filter((file) => !isOfSdk(file)),
    [`../${path.basename(outside)}/word.ts`, 'package.json', 'src/linked.ts', 'src/mission.ts', 'tsconfig.json'],
  );
  for (const file of [BUILD, 'runhost-sdk/typescript/src/runtime.ts', 'runhost-sdk/wit/mission.wit']) {
    assert.ok(files.includes(file), file);
  }
});

void test('a build does nothing while the inputs and the output are as they were', () => {
  const stamp = stampOf(OUTPUT);
  write('src/mission.ts', MISSION);
  const built = build();
  assert.deepEqual(stampOf(OUTPUT), stamp);

  write(OUTPUT, 'damaged');
  assert.ok(build().equals(built));
});

void test('an edit behind a link or in a package is built, without componentizing again', () => {
  const stamp = stampOf('dist/cache/component');
  write(path.join(outside, 'word.ts'), 'export const word = "second word";');
  assert.ok(build().includes('second word'));
  write('src/node_modules/library/index.ts', 'export const library = "second library";');
  assert.ok(build().includes('second library'));
  assert.deepEqual(stampOf('dist/cache/component'), stamp);
});

void test('a damaged cache is made again, and gives the same bytes, with no WASI or path in them', () => {
  const warm = build();
  for (const file of ['dist/cache/component', 'dist/cache/typescript.v8']) {
    writeFileSync(inFolder(file), readFileSync(inFolder(file)).subarray(0, 100_000));
  }
  rmSync(OUTPUT);
  assert.ok(build().equals(warm));
  assert.ok(!warm.includes('wasi:') && !warm.includes(folder));
});

void test('a type error stops the build and leaves no output, even in a new file that nothing imports', () => {
  write('src/more/wrong.ts', 'export const count: number = "three";\n');
  const { status, stderr } = tryBuild();
  assert.equal(status, 1);
  assert.match(stderr, /src\/more\/wrong.ts\(1,14\): error TS2322/);
  assert.ok(!existsSync(OUTPUT) && !existsSync(inFolder('dist/inputs.json')));
  rmSync(inFolder('src/more'), { recursive: true });
  build();
});
