import { isFile } from './bundle.js';

const BASE64 = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';

/**
 * From this column of the bundle on, the code is that of this place in a file. Lines and columns count from 1.
 * @typedef {{ from: number, file: number, line: number, column: number }} Span
 */

/** Where each part of a bundle came from. */
export class Places {
  /** @param {string} sourceMap */
  constructor(sourceMap) {
    /** @type {unknown} */
    const parsed = JSON.parse(sourceMap);
    const { sources, mappings } = /** @type {{ sources: string[], mappings: string }} */ (parsed);
    this.files = sources.map((source) => decodeURI(source)).map((source) => (isFile(source) ? source : ''));

    let [file, line, column] = [0, 1, 1];
    this.lines = mappings.split(';').map((segments) => {
      let from = 1;
      /** @type {Span[]} */
      const spans = [];
      for (const segment of segments.split(',')) {
        const [fromStep = 0, fileStep, lineStep = 0, columnStep = 0] = decode(segment);
        from += fromStep;
        if (fileStep === undefined) continue;
        [file, line, column] = [file + fileStep, line + lineStep, column + columnStep];
        if (this.files[file]) spans.push({ from, file, line, column });
      }
      return spans;
    });
  }

  /**
   * Like `src/mission.ts:6:9`, or nothing for the bundler's own code.
   * @param {import('typescript').LineAndCharacter} position In the bundle, from 0.
   */
  at({ line, character }) {
    const span = this.lines[line]?.findLast(({ from }) => from <= character + 1);
    return span && `${this.files[span.file] ?? ''}:${span.line}:${span.column}`;
  }

  /**
   * Follows the insertion of text that has no line end.
   * @param {import('typescript').LineAndCharacter} position
   * @param {number} length
   */
  shift({ line, character }, length) {
    for (const span of this.lines[line] ?? []) if (span.from > character) span.from += length;
  }

  /**
   * The table that src/backtrace.ts reads: only the artifact is there when a mission throws, and it may have little
   * fuel left for decoding.
   */
  toTable() {
    const textOf = (/** @type {Span} */ { from, file, line, column }) => [from, file, line, column].join();
    return this.lines.map((spans) => spans.map(textOf).join(';')).join('\n');
  }
}

/**
 * Base64 VLQ: five bits a digit, the lowest first, with the sign in the lowest bit of all.
 * @param {string} segment
 */
function decode(segment) {
  const numbers = [];
  let [value, shift] = [0, 0];
  for (const character of segment) {
    const digit = BASE64.indexOf(character);
    value |= (digit & 31) << shift;
    shift += 5;
    if (digit < 32) {
      numbers.push(value & 1 ? -(value >>> 1) : value >>> 1);
      [value, shift] = [0, 0];
    }
  }
  return numbers;
}
