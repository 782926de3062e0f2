// The QuickJS engine that goes into a mission: the stock one of componentize-qjs, cut off from WASI.
//
// componentize-qjs starts the engine and saves its memory as the component. A stock engine reads the builder's clock
// and entropy as it starts, so no two builds are alike. And the tool's own way to be rid of WASI links in a second
// component, which takes multi-memory to run. It does accept a custom engine, so this makes one that needs neither.

import { readFileSync } from 'node:fs';
import { BuildError } from './tools.js';
import { appended, encodeModule, HEADER, number, Reader, SECTION, sized } from './wasm.js';

/** @import { Section } from './wasm.js' */

/** Stores 8 zero bytes at this offset from the function's first parameter. */
const storeZeros = (/** @type {number} */ offset) => [0x20, 0, 0x42, 0, 0x37, 2, offset];

/** The instructions that stand in for the imports that the engine calls as it starts. All others trap. */
const STAND_INS = new Map([
  ['wasi:clocks/monotonic-clock#now', [0x42, 0]],
  ['wasi:clocks/wall-clock#now', [...storeZeros(0), ...storeZeros(8)]],
  ['wasi:random/insecure-seed#insecure-seed', [...storeZeros(0), ...storeZeros(8)]],
  ['wasi:cli/environment#get-environment', storeZeros(0)],
  ['wasi:filesystem/preopens#get-directories', storeZeros(0)],
  ['wasi_snapshot_preview1#reset_adapter_state', []],
]);
const [NO_LOCALS, UNREACHABLE, END] = [0, 0, 0x0b];

const KIND = { function: 0, table: 1, memory: 2, global: 3 };

/** @param {string | undefined} addon The native part of componentize-qjs, which has the stock engines inside. */
export function sealedEngine(addon) {
  // Of its four engines: not those for async components, and of the others the fast one, which is the larger.
  const [engine] = enginesIn(addon ? readFileSync(addon) : Buffer.of())
    .filter((sections) => bodyOf(sections, SECTION.import).includes('local:init'))
    .filter((sections) => !bodyOf(sections, SECTION.import).includes('[waitable'))
    .sort((a, b) => bodyOf(b, SECTION.code).length - bodyOf(a, SECTION.code).length);
  if (!engine) throw new BuildError("componentize-qjs has no engine that the SDK knows. Install the SDK's version.");
  return encodeModule(withStandIns(engine));
}

/** @param {Buffer} addon */
function enginesIn(addon) {
  const start = Buffer.concat([HEADER, Buffer.of(SECTION.custom)]);
  const engines = [];
  for (let at = addon.indexOf(start); at >= 0; at = addon.indexOf(start, at + 1)) {
    const sections = engineAt(new Reader(addon, at + HEADER.length));
    if (sections) engines.push(sections);
  }
  return engines;
}

/**
 * A module doesn't state its length, but an engine's first and last sections are known by name.
 * @param {Reader} reader
 */
function engineAt(reader) {
  /** @type {Section[]} */
  const sections = [];
  while (reader.at < reader.bytes.length) {
    const section = { id: reader.byte(), body: reader.sized() };
    if (section.id > 13 || section.body.length === 0) break;
    const name = section.id === SECTION.custom ? section.body.toString('latin1', 1, 80) : '';
    if (sections.length === 0 && !name.startsWith('dylink.0')) break;
    sections.push(section);
    if (name.startsWith('target_features')) return sections;
  }
  return undefined;
}

/**
 * Each stand-in is added as an export, and its import renamed to that: the linker joins the two, and no index moves.
 * @param {Section[]} sections
 */
function withStandIns(sections) {
  const imports = readImports(bodyOf(sections, SECTION.import));
  const firstIndex =
    imports.filter(({ what }) => what[0] === KIND.function).length +
    new Reader(bodyOf(sections, SECTION.function)).number();

  const standIns = [];
  for (const entry of imports) {
    if (entry.what[0] !== KIND.function || entry.module === 'env') continue;
    const instructions = STAND_INS.get(`${entry.module.replace(/@.*/, '')}#${entry.name}`) ?? [UNREACHABLE];
    const code = Buffer.of(NO_LOCALS, ...instructions, END);
    entry.module = 'env';
    entry.name = `runhost_stand_in_${standIns.length}`;
    standIns.push({ name: entry.name, type: entry.what.subarray(1), code });
  }

  const renamed = imports.flatMap(({ module, name, what }) => [sized(module), sized(name), what]);
  const additions = {
    [SECTION.function]: standIns.map(({ type }) => type),
    [SECTION.code]: standIns.map(({ code }) => sized(code)),
    [SECTION.export]: standIns.map(({ name }, index) =>
      Buffer.concat([sized(name), Buffer.of(KIND.function), number(firstIndex + index)]),
    ),
  };
  return sections.map(({ id, body }) => {
    if (id === SECTION.import) return { id, body: Buffer.concat([number(imports.length), ...renamed]) };
    return { id, body: additions[id] ? appended(body, additions[id]) : body };
  });
}

/** @param {Buffer} body */
function readImports(body) {
  const reader = new Reader(body);
  return Array.from({ length: reader.number() }, () => {
    const module = reader.sized().toString();
    const name = reader.sized().toString();
    const start = reader.at;
    const kind = reader.byte();
    if (kind === KIND.table || kind === KIND.global) reader.byte();
    const hasMaximum = (kind === KIND.table || kind === KIND.memory) && reader.byte() % 2 === 1;
    reader.number();
    if (hasMaximum) reader.number();
    return { module, name, what: body.subarray(start, reader.at) };
  });
}

/**
 * @param {Section[]} sections
 * @param {number} id
 */
function bodyOf(sections, id) {
  return sections.find((section) => section.id === id)?.body ?? Buffer.of();
}
