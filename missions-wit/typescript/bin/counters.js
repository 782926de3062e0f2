// Puts counters in the author's loops and recursive functions, for src/whereabouts.ts. They add no line to the bundle.

import { recursiveFunctions } from './recursion.js';

/** @import TypeScript from 'typescript' */

/** @typedef {{ opening: string, closing: string }} Wrapping */

/** A loop that waits goes round for many ticks, so its record says nothing. It leaves a note after so many laps. */
const WAITING_LAPS = 64;
/** A function leaves a note at each multiple of this depth, a power of two. The stack holds many times as much. */
const DEPTH = 16;

/**
 * `preamble` declares what the counters use, given `__runhostCounters`. `places` is kept in step with the code.
 * @param {typeof TypeScript} ts
 * @param {string} code
 * @param {import('./places.js').Places} places
 */
export function withCounters(ts, code, places) {
  const source = ts.createSourceFile('bundle.js', code, ts.ScriptTarget.Latest, true);
  const recursive = recursiveFunctions(ts, source);
  /** @type {string[]} */
  const sites = [];
  /** In the order of the code. @type {{ at: number, text: string }[]} */
  const insertions = [];
  /** @type {Map<TypeScript.Node, Wrapping[]>} */
  const wrappings = new Map();
  let preamble = 'var { records: __records, reached: __reached, note: __note } = __runhostCounters;';

  /** @type {(node: TypeScript.Node, opening: string, closing: string) => void} */
  const wrap = (node, opening, closing) => {
    wrappings.set(node, [...(wrappings.get(node) ?? []), { opening, closing }]);
  };

  /**
   * Gives its number, if the node is the author's own.
   * @param {TypeScript.Node} node
   * @param {string} what
   */
  function addSite(node, what) {
    const place = places.at(source.getLineAndCharacterOfPosition(node.getStart()));
    return place && !/(^|\/)node_modules\//.test(place) ? sites.push(`${what} at ${place}`) - 1 : undefined;
  }

  /** @param {TypeScript.IterationStatement} loop */
  function countLaps(loop) {
    const site = addSite(loop, 'the loop');
    if (site === undefined) return;
    // `continue` needs its label right on the loop.
    /** @type {TypeScript.Node} */
    let whole = loop;
    while (ts.isLabeledStatement(whole.parent)) whole = whole.parent;

    const [left, goal] = [`__left${site}`, `__goal${site}`];
    if (waits(loop)) {
      wrap(whole, `{var ${left}=${WAITING_LAPS};`, '}');
      wrap(loop.statement, `{--${left}||(${left}=${WAITING_LAPS},__note(${site}));`, '}');
    } else {
      wrap(whole, `{var ${goal}=__records[${site}],${left}=${goal};`, '}');
      wrap(loop.statement, `{--${left}||(${left}=${goal},${goal}=__reached(${site},${goal}));`, '}');
    }
  }

  /** @type {(node: TypeScript.Node) => boolean | undefined} */
  const waits = (node) => ts.isYieldExpression(node) || (!ts.isFunctionLike(node) && ts.forEachChild(node, waits));

  /** @param {TypeScript.Node} body */
  function countDepth(body) {
    const site = addSite(body.parent, 'the recursive function');
    if (site === undefined) return;
    const depth = `__depth${site}`;
    preamble += `var ${depth}=0;`;
    const [opening, closing] = [`{++${depth}&${DEPTH - 1}||__note(${site});try`, `finally{${depth}--}}`];
    if (ts.isBlock(body)) wrap(body, opening, closing);
    else wrap(body, `${opening}{return `, `}${closing}`);
  }

  /** @param {TypeScript.Node} node */
  function findSites(node) {
    if (ts.isIterationStatement(node, false)) countLaps(node);
    if (recursive.has(node)) countDepth(node);
    ts.forEachChild(node, findSites);
  }

  /** @param {TypeScript.Node} node */
  function findInsertions(node) {
    const own = wrappings.get(node) ?? [];
    for (const { opening } of own) insertions.push({ at: node.getStart(), text: opening });
    ts.forEachChild(node, findInsertions);
    for (const { closing } of own.toReversed()) insertions.push({ at: node.end, text: closing });
  }

  findSites(source);
  findInsertions(source);
  for (const { at, text } of insertions.toReversed()) {
    places.shift(source.getLineAndCharacterOfPosition(at), text.length);
  }
  const parts = insertions.map(({ at, text }, index) => code.slice(insertions[index - 1]?.at ?? 0, at) + text);
  return { code: parts.join('') + code.slice(insertions.at(-1)?.at ?? 0), sites, preamble };
}
