// Builds small missions with this SDK and plays them on the real binary: `runhost`, or what RUNHOST names.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { after, before, test } from 'node:test';

const SDK = path.resolve(import.meta.dirname, '..');
const folder = mkdtempSync(path.join(tmpdir(), 'runhost sdk é%'));
const inFolder = (/** @type {string} */ file) => path.join(folder, file);

/** @param {string[]} args */
function runhost(...args) {
  const { status, stdout, stderr, error } = spawnSync(process.env.RUNHOST ?? 'runhost', args, {
    cwd: folder,
    encoding: 'utf8',
  });
  if (error) throw error;
  return { status, text: stderr + stdout };
}

function build() {
  const { status, text } = runhost('mission', 'build', '.');
  assert.equal(status, 0, text);
  return readFileSync(inFolder('dist/mission.wasm'));
}

/** All that one case of dev/probe prints: its log and its result. */
function play(/** @type {string} */ name, seed = 1, /** @type {string[]} */ flags = []) {
  const artifact = 'dist/probe.artifact.wasm';
  return runhost('sim', artifact, '--bots', '1', '--seed', String(seed), '--param', `case=${name}`, ...flags).text;
}

before(() => {
  // Laid out as `runhost mission new` does, with the tools that are installed here.
  cpSync(path.join(SDK, 'dev/probe'), folder, { recursive: true });
  for (const part of ['wit', 'typescript/package.json', 'typescript/src', 'typescript/bin']) {
    cpSync(path.join(SDK, '..', part), inFolder(`runhost-sdk/${part}`), { recursive: true });
  }
  symlinkSync(path.join(SDK, 'node_modules'), inFolder('node_modules'), 'junction');
  const sdk = './runhost-sdk/typescript';
  const compilerOptions = { paths: { 'runhost-sdk': [`${sdk}/src/index.ts`] } };
  const tsconfig = { extends: `${sdk}/src/tsconfig.mission.json`, compilerOptions, include: ['src'] };
  writeFileSync(inFolder('tsconfig.json'), JSON.stringify(tsconfig));
  writeFileSync(inFolder('package.json'), JSON.stringify({ scripts: { build: `node ${sdk}/bin/build.js` } }));
  build();
});

after(() => rmSync(folder, { recursive: true }));

void test('two builds are the same, and have no WASI or path in them', () => {
  const first = readFileSync(inFolder('dist/mission.wasm'));
  assert.ok(first.equals(build()));
  assert.ok(!first.includes('wasi:') && !first.includes(folder));
});

void test('chance comes from the seed, and time from the ticks', () => {
  const drawn = (/** @type {number} */ seed) => /random (0\.\d+)/.exec(play('globals', seed))?.[1];
  const text = play('globals');
  assert.match(text, /time 1000 1000 "1970-01-01T00:00:01.000Z" true/);
  assert.ok(text.includes(`random ${drawn(1) ?? '?'}`));
  assert.notEqual(drawn(1), drawn(2));
});

/** @type {[string, string, RegExp][]} */
const CASES = [
  [
    'an exception has its place and callers',
    'throws',
    /RangeError: too far, at src\/faults.ts:4:\d+\n +in remove \(src\/faults.ts:4:\d+\)\n +in tick \(src\/faults.ts:/,
  ],
  [
    'a refusal can be caught, and otherwise ends the run',
    'refused',
    /caught true[^]*Refusal: .*"nowhere".*, at src\/faults.ts:/,
  ],
  [
    'a value of the wrong type is named',
    'mistyped',
    /TypeError: `seconds` must be a number, not undefined, at src\/faults.ts:/,
  ],
  ['an async method is refused', 'async', /can't be async/],
  ['a task that throws ends the run', 'task-throws', /Refusal: .*"nowhere".*, at src\/faults.ts:36:/],
  ['so does a rejection that nothing handles', 'rejected', /Error: unheard, at src\/faults.ts:43:/],
  ['a formation of 200 props can move in every tick', 'formation', /probe@1.0.0: complete/],
  ['25 props can be placed one by one in every tick', 'placing', /probe@1.0.0: complete/],
  ['every command reaches the host, and events give the same objects back', 'commands', /probe@1.0.0: complete/],
  ['a retry gets the checkpoint back', 'checkpoint', /restored é€😀 10000[^]*probe@1.0.0: complete/],
  ['listeners wait their turn', 'passes', /order a:pre,b:pre,a:wait,a:wait,a:on,a:start,b:on,b:start,a:post,b:post/],
  ['garbage that refers to itself is collected', 'garbage', /probe@1.0.0: complete/],
];
for (const [title, name, expected] of CASES) void test(title, () => assert.match(play(name), expected));

void test('tasks', async (t) => {
  const text = play('tasks', 1, ['--max-mission-memory-bytes', String(4 * 2 ** 20)]);
  await t.test('wake in the right tick', () => assert.match(text, /waits 0,1,31,40,41 true/));
  await t.test('stop when they lose a race', () => assert.match(text, /races first shared goes on true/));
  await t.test('never run on once cancelled', () => assert.match(text, /cancelling started,child false false/));
  await t.test('use promises of any sort', () => assert.match(text, /promises 1,2,3,4,5,6,7,Error: caught,a,b true/));
  await t.test('can catch mistakes', () => assert.match(text, /mistakes TypeError: this promise lost a `race`.* true/));
  await t.test("don't grow in a long loop", () => assert.match(text, /probe@1.0.0: complete/));
});

void test("a round's end cancels its tasks and callbacks", () => {
  assert.deepEqual(play('rounds').match(/\w+ from round \d/g), ['woken from round 2', 'called from round 2']);
});

void test('the calls of each group reach the host, and its events come back', async (t) => {
  const text = play('groups');
  for (const group of ['properties', 'bodies', 'movers', 'harm', 'senses', 'areas', 'widgets', 'verbs', 'seats']) {
    await t.test(group, () => assert.ok(text.includes(`${group} passed`), text));
  }
});

void test("the manual's code for tasks and fuel is the probe's", () => {
  const unindented = (/** @type {string} */ file) => readFileSync(path.join(SDK, file), 'utf8').replace(/^ +|\r/gm, '');
  const built = unindented('dev/probe/src/tasks.ts') + unindented('dev/probe/src/fuel.ts');
  const [, manual = ''] = unindented('../../docs/typescript.md').split('## Tasks');
  const snippets = [...manual.matchAll(/```ts\n(.*?)```/gs)].map(([, code = '']) => code);
  assert.ok(snippets.length > 0);
  for (const code of snippets) assert.ok(built.includes(code), code);
});

void test('a type error stops the build, with its place', () => {
  writeFileSync(inFolder('src/wrong.ts'), 'export const count: number = "three";\n');
  const { status, text } = runhost('mission', 'build', '.');
  assert.notEqual(status, 0);
  assert.match(text, /src\/wrong.ts\(1,14\): error TS2322/);
});
