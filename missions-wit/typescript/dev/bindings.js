// Writes src/host from the WIT. With --check it only fails if that would change anything.

import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { format, resolveConfig } from 'prettier';
import { readWit } from './wit.js';

/** @import { Field, Interface, Item } from './wit.js' */

const folder = new URL('../src/host/', import.meta.url);
const read = (/** @type {string | URL} */ file) => readFileSync(new URL(file, import.meta.url), 'utf8');
const wit = readWit(read('../../wit/mission.wit'));
const types = wit.interfaces.flatMap(({ items }) => items).filter(({ kind }) => kind !== 'func');

/** @type {Record<string, string | undefined>} */
const PRIMITIVES = { bool: 'boolean', u32: 'number', u64: 'bigint', f32: 'number', f64: 'number', string: 'string' };

/**
 * The engine copies these whole.
 * @type {Record<string, string | undefined>}
 */
const TYPED_ARRAYS = { 'list<u8>': 'Uint8Array', 'list<u32>': 'Uint32Array', 'list<f32>': 'Float32Array' };

const camel = (/** @type {string} */ name) => name.replace(/-./g, (pair) => pair.slice(1).toUpperCase());
const pascal = (/** @type {string} */ name) => camel(`-${name}`);

/** @param {string} type */
function split(type) {
  const [, outer = type, inner = ''] = /^(\w+)<(.*?)(?:, string)?>$/.exec(type) ?? [];
  return { outer, inner };
}

/**
 * @param {string} type
 * @param {string} prefix How the file reaches the named types.
 * @param {string} none The engine gives `null` for no value, which only a function's own result is rid of.
 * @returns {string}
 */
function typeOf(type, prefix, none = 'undefined') {
  const { outer, inner } = split(type);
  if (type === '' || type === '_') return 'void';
  if (TYPED_ARRAYS[type]) return TYPED_ARRAYS[type];
  if (outer === 'list') return `${typeOf(inner, prefix)}[]`;
  if (outer === 'option') return `${typeOf(inner, prefix)} | ${none}`;
  if (outer === 'result') return typeOf(inner, prefix);
  return PRIMITIVES[type] ?? prefix + pascal(type);
}

/**
 * An expression that checks a value on its way to the host.
 * @param {string} type
 * @param {string} value
 * @param {string} name
 * @param {string} prefix
 * @returns {string}
 */
function checked(type, value, name, prefix) {
  const { outer, inner } = split(type);
  const named = types.find((item) => item.name === type);
  if (TYPED_ARRAYS[type]) return value;
  if (outer === 'list') return `check.list(${value}, '${name}', (each) => ${checked(inner, 'each', name, prefix)})`;
  if (outer === 'option') return `${value} == null ? null : ${checked(inner, value, name, prefix)}`;
  if (named?.kind === 'type') return checked(named.type, value, name, prefix);
  if (named) return `${prefix}check${pascal(type)}(${value})`;
  if (!PRIMITIVES[type]) throw new Error(`The bindings generator can't check a ${type}.`);
  return `check.${type}(${value}, '${name}')`;
}

/**
 * The types that a value of this type is made of, and itself.
 * @param {string} type
 * @returns {string[]}
 */
function within(type) {
  const { inner } = split(type);
  const fields = types.find((item) => item.name === type)?.fields ?? [];
  return [type, ...[inner, ...fields.map((field) => field.type)].filter(Boolean).flatMap(within)];
}

/** A check may mend a text, so a value with one is copied. Any other is passed on, since a new object is costly. */
const isCopied = (/** @type {string} */ type) => within(type).includes('string');

/** @param {Item} item */
function declaration({ kind, name, fields, type }) {
  const start = `export type ${pascal(name)} =`;
  if (kind === 'type') return `${start} ${typeOf(type, '')};`;
  if (kind === 'enum') return `${start} ${fields.map((field) => `'${field.name}'`).join('|')};`;
  if (kind === 'record') {
    return `${start} { ${fields.map((field) => `${camel(field.name)}: ${typeOf(field.type, '', 'null')}`).join()} };`;
  }
  const cases = fields.map((field) => `{ tag: '${field.name}'; ${field.type && `val: ${typeOf(field.type, '')}`} }`);
  return `${start} ${cases.join('|')};`;
}

/** @param {Item} item */
function checker({ kind, name, fields }) {
  const start = `export function check${pascal(name)}(value: ${pascal(name)}): unknown`;
  if (kind === 'enum') {
    return `${start} { return check.oneOf(value, '${name}', ${JSON.stringify(fields.map((field) => field.name))}); }`;
  }
  if (kind === 'record') {
    const checkOf = (/** @type {Field} */ field) => checked(field.type, `value.${camel(field.name)}`, field.name, '');
    return isCopied(name)
      ? `${start} { return { ${fields.map((field) => `${camel(field.name)}: ${checkOf(field)}`).join()} }; }`
      : `${start} { ${fields.map(checkOf).join(';')}; return value; }`;
  }
  const cases = fields
    .filter((field) => field.type)
    .map((field) => {
      const check = checked(field.type, 'value.val', field.name, '');
      const action = isCopied(field.type) ? `return { tag: value.tag, val: ${check} }` : check;
      return `if (value.tag === '${field.name}') ${action};`;
    });
  return `${start} { ${cases.join('\n')} return value; }`;
}

/** @param {Item} item */
function wrapper({ name, fields, type }) {
  const parameters = fields.map((field) => `${camel(field.name)}: ${typeOf(field.type, 'wit.')}`);
  const values = fields.map((field) => checked(field.type, camel(field.name), field.name, 'wit.'));
  const call = `imported.${camel(name)}(${values.join()})${/^(result<)?option</.test(type) ? ' ?? undefined' : ''}`;
  const body = type.startsWith('result<')
    ? `try { return ${call}; } catch (error) { throw refusal(error); }`
    : `return ${call};`;
  return `export function ${camel(name)}(${parameters.join()}): ${typeOf(type, 'wit.')} { ${body} }`;
}

/** @param {Interface} from */
function importsFile({ name, items }) {
  const code = items.filter(({ kind }) => kind === 'func').map(wrapper);
  const uses = (/** @type {string} */ text) => code.some((wrapper) => wrapper.includes(text));
  const imports = [
    `import imported from '${wit.name}/${name}@${wit.version}';`,
    uses('check.') ? `import * as check from '../check.js';` : '',
    uses('refusal(') ? `import { refusal } from '../refusal.js';` : '',
    uses('wit.') ? `import * as wit from './types.js';` : '',
  ];
  return [imports.join(''), ...code];
}

function typesFile() {
  const imported = wit.interfaces.flatMap(({ imported, items }) => (imported ? items : []));
  const parameters = imported.flatMap(({ kind, fields }) => (kind === 'func' ? fields : []));
  const sentNames = parameters.flatMap(({ type }) => within(type));
  const sent = types.filter(({ kind, name }) => kind !== 'type' && sentNames.includes(name));
  return [`import * as check from '../check.js';`, ...types.map(declaration), ...sent.map(checker)];
}

const style = await resolveConfig(folder, { config: new URL('prettier.json', import.meta.url) });
const files = new Map([['types.ts', typesFile()]]);
for (const one of wit.interfaces.filter(({ imported }) => imported)) files.set(`${one.name}.ts`, importsFile(one));

/** @type {Map<string, string>} */
const wanted = new Map();
for (const [file, parts] of files) {
  const text = ['// Generated from mission.wit by `npm run bindings`.', ...parts].join('\n\n');
  wanted.set(file, await format(text, { ...style, parser: 'typescript' }));
}

if (process.argv.includes('--check')) {
  const found = readdirSync(folder);
  const same = (/** @type {string} */ file) => read(new URL(file, folder)).replaceAll('\r', '') === wanted.get(file);
  if (found.length !== wanted.size || !found.every(same)) {
    console.error('src/host is out of step with mission.wit. Run `npm run bindings`.');
    process.exitCode = 1;
  }
} else {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  for (const [file, text] of wanted) writeFileSync(new URL(file, folder), text);
}
