const BASE64 = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';

/**
 * Turns a source map into the table that src/backtrace.ts reads: only the artifact is there when a mission throws,
 * and it may have little fuel left for decoding.
 * @param {string} sourceMap
 * @param {(source: string) => boolean} isWanted
 */
export function placesIn(sourceMap, isWanted) {
  /** @type {unknown} */
  const parsed = JSON.parse(sourceMap);
  const { sources, mappings } = /** @type {{ sources: string[], mappings: string }} */ (parsed);
  const files = sources.map((source) => (isWanted(source) ? decodeURI(source) : ''));

  let [file, line, column] = [0, 1, 1];
  const lines = mappings.split(';').map((segments) => {
    let from = 1;
    const spans = [];
    for (const segment of segments.split(',')) {
      const [fromStep = 0, fileStep, lineStep = 0, columnStep = 0] = decode(segment);
      from += fromStep;
      if (fileStep === undefined) continue;
      [file, line, column] = [file + fileStep, line + lineStep, column + columnStep];
      if (files[file]) spans.push([from, file, line, column].join());
    }
    return spans.join(';');
  });
  return { files, lines };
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
