// Checks on the values that go to the host. Given one of the wrong type, the engine would trap without a word,
// and params, seat data and players' actions all come into a mission unchecked by the compiler.

export function bool(value: unknown, name: string): boolean {
  if (typeof value !== 'boolean') throw mismatch(value, name, 'true or false');
  return value;
}

export function u32(value: unknown, name: string): number {
  if (typeof value !== 'number' || value >>> 0 !== value) throw mismatch(value, name, 'a whole number from 0');
  return value;
}

export function f64(value: unknown, name: string): number {
  if (typeof value !== 'number') throw mismatch(value, name, 'a number');
  return value;
}

export const f32 = f64;

/** Half of a surrogate pair, as `slice` can leave, has no UTF-8 and becomes U+FFFD. */
export function string(value: unknown, name: string): string {
  if (typeof value !== 'string') throw mismatch(value, name, 'a string');
  return value.toWellFormed();
}

export function list<T>(value: readonly T[], name: string, check: (each: T) => unknown): unknown[] {
  if (!Array.isArray(value)) throw mismatch(value, name, 'an array');
  // Unlike `map`, this doesn't pass over holes.
  return Array.from<T, unknown>(value, check);
}

export function oneOf(value: unknown, name: string, cases: unknown[]): unknown {
  if (!cases.includes(value)) throw mismatch(value, name, `one of ${cases.join(', ')}`);
  return value;
}

export function mismatch(value: unknown, name: string, wanted: string): TypeError {
  const found = typeof value === 'string' ? JSON.stringify(value) : String(value);
  return new TypeError(`\`${name}\` must be ${wanted}, not ${found}`);
}
