import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const SDK = path.resolve(fileURLToPath(import.meta.url), '../..');
export const WIT = path.resolve(SDK, '../wit/mission.wit');

const CACHE = 'dist/cache';

/** The build's own code. */
export function buildScripts() {
  const bin = path.join(SDK, 'bin');
  const names = readdirSync(bin).filter((name) => name.endsWith('.js') && !name.startsWith('.'));
  return names.sort().map((name) => path.join(bin, name));
}

/** @param {Buffer | string} content */
export function digestOf(content) {
  return createHash('sha256').update(content).digest('hex');
}

/** @param {string} file */
export function readIfThere(file) {
  try {
    return readFileSync(file);
  } catch {
    return undefined;
  }
}

/**
 * A build that is killed, or another at the same time, never sees half of it.
 * @param {string} file
 * @param {Buffer | string} content
 */
export function writeWhole(file, content) {
  const draft = `${file}.${process.pid}.tmp`;
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(draft, content);
  renameSync(draft, file);
}

/** A file that spares the next build some work. It holds the digest of its key and content, and then the content. */
export class Cache {
  /**
   * @param {string} name
   * @param {unknown[]} key All that the content depends on.
   */
  constructor(name, key) {
    this.file = path.join(CACHE, name);
    this.key = JSON.stringify(key);
  }

  read() {
    const bytes = readIfThere(this.file);
    const content = bytes?.subarray(bytes.indexOf('\n') + 1);
    return content && bytes?.toString('latin1', 0, bytes.length - content.length) === this.#head(content)
      ? content
      : undefined;
  }

  /** @param {Buffer} content */
  write(content) {
    writeWhole(this.file, Buffer.concat([Buffer.from(this.#head(content)), content]));
  }

  /** @param {Buffer} content */
  #head(content) {
    return `${digestOf(this.key + digestOf(content))}\n`;
  }
}
