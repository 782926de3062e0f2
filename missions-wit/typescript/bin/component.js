// Puts the engine, the SDK and the author's program in one component.
//
// componentize-qjs takes seconds, since it compiles the engine in order to run it and save its memory. So it is given
// only the SDK and a blank string, and what it makes is kept. Each build writes the program's text over that string,
// and the engine compiles the text when the mission starts.

import { readFileSync } from 'node:fs';
import { sealedEngine } from './engine.js';
import { buildScripts, Cache, digestOf, WIT } from './files.js';
import { BuildError } from './tools.js';

/** @import { Tools } from './tools.js' */

/** The blank's length is a power of two, so a growing program seldom needs a new one. */
const MIN_BLANK_BYTES = 32 * 1024;
/** A longer program is compiled by the build, which is then slow. At a start, each byte takes about 1,100 fuel. */
const MAX_LENGTH_AT_START = 128 * 1024;
const BLANK_START = 'runhost program';
const BLANK_FILL = '~';
/** The blank gets the lengths of the expression and the table, each in so many digits, and then those two. */
const DIGITS = 8;

/**
 * @param {Tools} tools
 * @param {string} sdk
 * @param {{ expression: string, table: string }} program
 */
export async function componentOf(tools, sdk, { expression, table }) {
  if (expression.length > MAX_LENGTH_AT_START) {
    const compiled = `const RUNHOST_COMPILED = (0, eval)(${JSON.stringify(expression)});
      const RUNHOST_PROGRAM = () => ({ program: RUNHOST_COMPILED, table: ${JSON.stringify(table)} });`;
    return componentize(tools, `${compiled}\n${sdk}`);
  }

  // The engine keeps a string of ASCII as its bytes.
  const parts = [expression.replace(/[%\u0080-\uffff]+/g, encodeURIComponent), table];
  const text = [...parts.map((part) => String(part.length).padStart(DIGITS, '0')), ...parts].join('');
  const length = Math.max(MIN_BLANK_BYTES, 2 ** Math.ceil(Math.log2(text.length)));
  const blank = `const RUNHOST_TEXT = '${BLANK_START}'.padEnd(${length}, '${BLANK_FILL}');
    function RUNHOST_PROGRAM() {
      let at = 0;
      const take = (length) => RUNHOST_TEXT.slice(at, (at += Number(length)));
      const [expression, table] = [take(${DIGITS}), take(${DIGITS})].map(take);
      return { program: (0, eval)(decodeURIComponent(expression)), table };
    }`;
  const component = await componentize(tools, `${blank}\n${sdk}`);

  const at = component.indexOf(BLANK_START + BLANK_FILL);
  const isWhole = at >= 0 && component.toString('latin1', at, at + length) === BLANK_START.padEnd(length, BLANK_FILL);
  if (!isWhole || at !== component.lastIndexOf(BLANK_START + BLANK_FILL)) {
    throw new BuildError(
      "componentize-qjs didn't save the engine's memory as the SDK expects. Install the SDK's version.",
    );
  }
  component.write(text, at, 'latin1');
  return component;
}

/**
 * @param {Tools} tools
 * @param {string} jsSource
 */
async function componentize(tools, jsSource) {
  const ownFiles = [WIT, ...buildScripts()].map((file) => digestOf(readFileSync(file)));
  const cache = new Cache('component', [tools.versions, ownFiles, jsSource]);
  const kept = cache.read();
  if (kept) return kept;

  const { qjs } = tools;
  const { component } = await qjs.componentize({ witPath: WIT, jsSource, runtimeBytes: sealedEngine(qjs.addon) });
  cache.write(component);
  return component;
}
