/** A frame of the author's program. The engine gives that name to what `eval` compiled. */
const FRAME = /^\s*at (?:(.*) \()?<input>:(\d+):(\d+)\)?$/;
/** The function that the build puts round the bundle. */
const TOP_LEVEL = '__runhostTopLevel';

let places = { files: [] as string[], lines: [] as string[] };

/**
 * The build makes the table. For each line of the author's program it has a line of spans between semicolons, and each
 * span is `its column in the program,file,line,column`.
 */
export function setPlaces(files: string[], table: string): void {
  places = { files, lines: table.split('\n') };
}

/** What was thrown, and where in the author's files. */
export function explain(thrown: unknown): string {
  if (!(thrown instanceof Error)) return `${show(thrown)} was thrown; throw an Error to learn where`;
  const frames = (thrown.stack ?? '').split('\n').flatMap(readFrame);
  const place = frames[0] ? `, at ${frames[0].place}` : '';
  const backtrace = frames.map(({ name, place }) => `\n    in ${name} (${place})`).join('');
  const cause = thrown.cause instanceof Error ? `\ncaused by ${String(thrown.cause)}` : '';
  return `${String(thrown)}${place}${backtrace}${cause}`;
}

/** Any value as text, for the log. */
export function show(value: unknown): string {
  if (value instanceof Error) return explain(value);
  // eslint-disable-next-line @typescript-eslint/no-base-to-string -- It is no object.
  if (typeof value !== 'object') return String(value);
  try {
    return JSON.stringify(value, (_, part: unknown) => {
      if (part instanceof Map || part instanceof Set) return Array.from<unknown>(part);
      return typeof part === 'bigint' ? String(part) : part;
    });
  } catch {
    // It contains itself, which is no reason to end a run.
    return Object.prototype.toString.call(value);
  }
}

function readFrame(text: string): { name: string; place: string }[] {
  const [, name = '<anonymous>', bundleLine, bundleColumn] = FRAME.exec(text) ?? [];
  const spans = places.lines[Number(bundleLine) - 1];
  if (!spans) return [];
  const all = spans.split(';').map((span) => span.split(',').map(Number));
  const [, file = 0, line = 0, column = 0] = all.findLast(([from = 0]) => from <= Number(bundleColumn)) ?? all[0] ?? [];
  const source = places.files[file] ?? '';
  return [{ name: name === TOP_LEVEL ? '<top level>' : name, place: `${source}:${line}:${column}` }];
}
