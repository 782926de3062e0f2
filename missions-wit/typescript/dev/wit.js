// Reads as much of WIT as mission.wit uses. Anything else is an error, so that no new construct is passed over.

/**
 * @typedef {{ name: string, type: string }} Field A parameter, a record's field, or a case, whose type may be ''.
 * @typedef {{ kind: string, name: string, fields: Field[], type: string }} Item
 *   `type` is what a function returns, or what an alias stands for.
 * @typedef {{ name: string, imported: boolean, items: Item[] }} Interface
 */

/** @param {string} source */
export function readWit(source) {
  const text = source.replace(/\/\/.*/g, '').replaceAll('%', '');
  const [, name = '', version = ''] = /package (\S+)@(\S+);/.exec(text) ?? [];
  /** @type {Interface[]} */
  const interfaces = [...text.matchAll(/^interface (\S+) \{(.*?)^\}/gms)].map(([, name = '', body = '']) => ({
    name,
    imported: text.includes(`import ${name};`),
    items: body
      .replace(/^ *use [^;]*;/gm, '')
      .split(/[;}]/)
      .filter((item) => item.trim())
      .map((item) => readItem(item.trim())),
  }));
  return { name, version, interfaces };
}

/**
 * @param {string} text
 * @returns {Item}
 */
function readItem(text) {
  const match =
    /^(?<kind>type) (?<name>\S+) = (?<type>.+)$/.exec(text) ??
    /^(?<kind>record|variant|enum) (?<name>\S+) \{(?<fields>.*)$/s.exec(text) ??
    /^(?<name>\S+): (?<kind>func)\((?<fields>.*)\)(?: -> (?<type>.+))?$/s.exec(text);
  if (!match?.groups) throw new Error(`This WIT is new to the bindings generator: ${text}`);
  const { kind = '', name = '', fields = '', type = '' } = match.groups;
  return { kind, name, type, fields: fields.split(',').flatMap(readField) };
}

/** @param {string} text */
function readField(text) {
  const [name = '', type = ''] = text.trim().split(/: |[()]/);
  return name ? [{ name, type }] : [];
}
