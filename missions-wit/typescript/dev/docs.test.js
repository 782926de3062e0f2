// The references of both SDKs. `cargo test` compiles the Rust examples.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { after, before, test } from 'node:test';
import ts from 'typescript';
import { readWit } from './wit.js';

const SDK = path.resolve(import.meta.dirname, '..');
const folder = realpathSync(mkdtempSync(path.join(tmpdir(), 'runhost docs (é) [1] ')));
const inFolder = (/** @type {string} */ file) => path.join(folder, file);
const read = (/** @type {string} */ file) => readFileSync(path.resolve(SDK, file), 'utf8').replaceAll('\r', '');

const imports = readWit(read('../wit/mission.wit')).interfaces.filter(({ imported }) => imported);
const GROUPS = [...imports.map(({ name }) => name), 'tasks', 'timers', 'pieces'];

/** The text of each file with this ending in one of the SDK's folders. */
function sourcesIn(/** @type {string} */ directory, /** @type {string} */ ending) {
  const names = readdirSync(path.join(SDK, directory)).filter((name) => name.endsWith(ending));
  return names.map((name) => ({ name, text: read(path.join(directory, name)) }));
}

function writeReference(env = process.env) {
  return spawnSync(process.execPath, ['runhost-sdk/typescript/bin/docs.js'], { cwd: folder, env, encoding: 'utf8' });
}

before(() => {
  // Laid out as `runhost mission new` does.
  for (const part of ['package.json', 'src', 'bin']) {
    cpSync(path.join(SDK, part), inFolder(`runhost-sdk/typescript/${part}`), { recursive: true });
  }
});

after(() => rmSync(folder, { recursive: true }));

void test("the TypeScript reference builds from a mission's copy of the SDK", async (t) => {
  const { status, stdout, stderr } = writeReference();
  assert.equal(status, 0, stderr);
  assert.equal(stdout, `${inFolder('dist/docs/index.html')}\n`);
  const frontPage = read(stdout.trimEnd());

  await t.test('with no broken link or unknown tag', () => assert.doesNotMatch(stderr, /\[warning\]/));
  await t.test('and leaves nothing else', () => assert.deepEqual(readdirSync(folder).sort(), ['dist', 'runhost-sdk']));
  await t.test('with every page in a group', () => {
    const headings = [...frontPage.matchAll(/<summary[^>]* data-key="section-([^"]+)"/g)].map(([, name]) => name);
    assert.deepEqual([...new Set(headings)], ['mission', ...GROUPS, 'math']);
  });
  await t.test('and a link to an example for each group', () => {
    for (const group of GROUPS) {
      const row = new RegExp(`<td><code>${group}</code></td>\\s*<td>.*</td>\\s*<td><a href="([^"#]+)`);
      const page = row.exec(frontPage)?.[1] ?? assert.fail(`the front page has no row for ${group}`);
      assert.match(read(inFolder(`dist/docs/${page}`)), /tsd-tag-example/, `${page} has no example of ${group}`);
    }
  });
});

void test('without npm, it fails and says so', { skip: process.platform === 'win32' }, () => {
  const { status, stdout, stderr } = writeReference({ PATH: folder });
  assert.deepEqual({ status, stdout }, { status: 1, stdout: '' });
  assert.match(stderr, /^The reference needs npm/);
});

void test("the Rust reference's front page links to an example for each group", () => {
  const sources = sourcesIn('../src/guest', '.rs');
  for (const group of GROUPS) {
    const row = new RegExp(`^//! \\| \`${group}\` \\|[^|]+\\| \\[\`(?:\\w+::)?(\\w+)\`\\]`, 'm');
    const item = row.exec(read('../src/lib.rs'))?.[1] ?? assert.fail(`the front page has no row for ${group}`);
    const onItem = new RegExp(`/// # Example\\n(?: *(?:///|#\\[).*\\n)+ *pub (?:struct|fn) ${item}\\b`);
    const hasExample = sources.some(
      ({ name, text }) => onItem.test(text) || (name === `${item}.rs` && text.includes('//! # Example')),
    );
    assert.ok(hasExample, `${item} has no example of ${group}`);
  }
});

void test('every TypeScript example type-checks', () => {
  const index = inFolder('runhost-sdk/typescript/src/index.ts');
  const config = ts.getParsedCommandLineOfConfigFile(
    path.join(SDK, 'src/tsconfig.mission.json'),
    { paths: { 'runhost-sdk': [index] } },
    { ...ts.sys, onUnRecoverableConfigFileDiagnostic: () => assert.fail("tsconfig.mission.json can't be read") },
  );
  const options = config?.options ?? {};

  // An example that has no imports of its own has all that the SDK exports, and a run.
  const sdk = ts.createProgram([index], options);
  const module = sdk.getTypeChecker().getSymbolAtLocation(sdk.getSourceFile(index) ?? assert.fail());
  const exported = sdk.getTypeChecker().getExportsOfModule(module ?? assert.fail());
  const names = exported.map(({ name }) => name).join(', ');
  const scaffolding = `import { ${names} } from 'runhost-sdk'; declare const run: Run;`;

  const examples = sourcesIn('src', '.ts').flatMap(({ name, text }) =>
    [...text.matchAll(/```ts\n(.*?)```/gs)].map(({ 1: comment = '', index: offset }) => {
      const code = comment.replace(/^ *\* ?/gm, '');
      const file = inFolder(`example-at-${text.slice(0, offset).split('\n').length}-of-${name}`);
      writeFileSync(file, code.startsWith('import') ? code : scaffolding + code);
      return file;
    }),
  );
  assert.ok(examples.length >= GROUPS.length);

  // The scaffolding imports types as it does values.
  const program = ts.createProgram(examples, { ...options, verbatimModuleSyntax: false }, undefined, sdk);
  const problems = examples.flatMap((file) => ts.getPreEmitDiagnostics(program, program.getSourceFile(file)));
  const host = { getCanonicalFileName: String, getCurrentDirectory: () => folder, getNewLine: () => '\n' };
  assert.equal(ts.formatDiagnostics(problems, host), '');
});
