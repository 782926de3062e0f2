// Just enough of the wasm binary format to find a module's sections and add to them.

export const HEADER = Buffer.from('\0asm\x01\0\0\0', 'latin1');
export const SECTION = { custom: 0, import: 2, function: 3, export: 7, code: 10 };

/** @typedef {{ id: number, body: Buffer }} Section */

export class Reader {
  /** @param {Buffer} bytes */
  constructor(bytes, at = 0) {
    this.bytes = bytes;
    this.at = at;
  }

  byte() {
    return this.bytes.readUInt8(this.at++);
  }

  /** An unsigned LEB128 number. */
  number() {
    for (let value = 0, scale = 1; ; scale *= 128) {
      const byte = this.byte();
      value += (byte % 128) * scale;
      if (byte < 128) return value;
    }
  }

  /** Bytes that follow their length. */
  sized() {
    const length = this.number();
    return this.bytes.subarray(this.at, (this.at += length));
  }

  rest() {
    return this.bytes.subarray(this.at);
  }
}

/**
 * @param {number} value
 * @returns {Buffer}
 */
export function number(value) {
  return value < 128 ? Buffer.of(value) : Buffer.concat([Buffer.of((value % 128) + 128), number(value >>> 7)]);
}

/** @param {Buffer | string} content */
export function sized(content) {
  const bytes = Buffer.from(content);
  return Buffer.concat([number(bytes.length), bytes]);
}

/**
 * A section's list with more items at its end.
 * @param {Buffer} list
 * @param {Buffer[]} items
 */
export function appended(list, items) {
  const reader = new Reader(list);
  return Buffer.concat([number(reader.number() + items.length), reader.rest(), ...items]);
}

/** @param {Section[]} sections */
export function encodeModule(sections) {
  return Buffer.concat([HEADER, ...sections.flatMap(({ id, body }) => [Buffer.of(id), sized(body)])]);
}
