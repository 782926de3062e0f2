// Builds small missions with this SDK and plays them on the real binary: `runhost`, or what RUNHOST names.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { after, before, test } from 'node:test';
import { missionFolder, SDK } from './mission-folder.js';

const folder = missionFolder();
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
}

/** All that one case of dev/probe prints: its log and its result. */
function play(/** @type {string} */ name, seed = 1, /** @type {string[]} */ flags = []) {
  const artifact = 'dist/probe.artifact.wasm';
  return runhost('sim', artifact, '--bots', '1', '--seed', String(seed), '--param', `case=${name}`, ...flags).text;
}

before(() => {
  cpSync(path.join(SDK, 'dev/probe'), folder, { recursive: true });
  build();
});

after(() => rmSync(folder, { recursive: true }));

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
  ['long loops and deep calls that keep within the fuel run as written', 'burst', /probe@1.0.0: complete/],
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
  for (const group of [
    'properties',
    'bodies',
    'movers',
    'harm',
    'senses',
    'areas',
    'widgets',
    'verbs',
    'seats',
    'show',
  ]) {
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

/** Whether the text has the place that dev/probe/src/runaways.ts marks with this comment, on its line or above. */
function hasPlace(/** @type {string} */ text, /** @type {string} */ what, /** @type {string} */ comment) {
  const lines = readFileSync(inFolder('src/runaways.ts'), 'utf8').split(/\r?\n/);
  const marked = (/** @type {string} */ line, /** @type {number} */ index) =>
    line.endsWith(`; // ${comment}`) || lines[index - 1]?.trim() === `// ${comment}`;
  return lines.some(
    (line, index) => marked(line, index) && text.includes(`last seen in ${what} at src/runaways.ts:${index + 1}:`),
  );
}

/** @type {[string, string, RegExp][]} */
const ENDLESS_LOOPS = [
  ['is named, and not the loop inside it, whatever it catches', 'endless-loop', /`roundStart`: .* endless loop/],
  ['is named though it once went further', 'endless-condition', /`roundOver`: .* endless loop/],
  ['is named in a task that has waited for long', 'endless-task', /`tick`: .* endless loop/],
];
for (const [title, name, expected] of ENDLESS_LOOPS) {
  void test(`an endless loop ${title}`, () => {
    const text = play(name);
    assert.match(text, expected);
    assert.ok(hasPlace(text, 'the loop', name), text);
  });
}

void test('slow overspending is not called an endless loop', () => {
  const text = play('overspending');
  assert.match(text, /ran out of fuel in `tick`: tick after tick/);
  assert.doesNotMatch(text, /loop/);
});

void test('endless recursion is called that, with its place', () => {
  const text = play('recursion');
  assert.match(text, /failed in `tick`: endless recursion/);
  assert.ok(hasPlace(text, 'the recursive function', 'recursion'), text);
});

void test('a program too long to compile at each start plays as a short one does', () => {
  const faults = readFileSync(inFolder('src/faults.ts'), 'utf8');
  writeFileSync(
    inFolder('src/faults.ts'),
    `${faults}\nconsole.log('length', ['${'x'.repeat(2 ** 20)}'][0]?.length);\n`,
  );
  build();
  assert.match(play('throws'), /length 1048576[^]*RangeError: too far, at src\/faults.ts:4:/);
});
