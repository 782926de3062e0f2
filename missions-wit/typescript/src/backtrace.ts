/**
 * The build adds this. Each line of the bundle has its spans between semicolons, and each span is
 * `its column in the bundle,file,line,column`. The SDK's own lines have none.
 */
declare const RUNHOST_PLACES: { files: string[]; lines: string[] };

const FRAME = /^\s*at (?:(.*) \()?\S+:(\d+):(\d+)\)?$/;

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
  const spans = RUNHOST_PLACES.lines[Number(bundleLine) - 1];
  if (!spans) return [];
  const all = spans.split(';').map((span) => span.split(',').map(Number));
  const [, file = 0, line = 0, column = 0] = all.findLast(([from = 0]) => from <= Number(bundleColumn)) ?? all[0] ?? [];
  const source = RUNHOST_PLACES.files[file] ?? '';
  // The bundler wraps a file's top-level code in a function that is named after the file.
  return [{ name: name === source ? '<top level>' : name, place: `${source}:${line}:${column}` }];
}
