/** The framing of a stream: a little-endian u32 length, and that many bytes. */

const LENGTH_BYTES = 4;

export function recordOf(text: string): Uint8Array {
  const body = new TextEncoder().encode(text);
  const record = joined([new Uint8Array(LENGTH_BYTES), body]);
  viewOf(record).setUint32(0, body.length, true);
  return record;
}

/** Finds the records in a stream's pieces, wherever those are cut. */
export class RecordReader {
  private rest: Uint8Array = new Uint8Array();

  /** Returns those that `piece` completes. */
  read(piece: Uint8Array): Uint8Array[] {
    const records: Uint8Array[] = [];
    this.rest = joined([this.rest, piece]);
    while (this.rest.length >= LENGTH_BYTES) {
      const end = LENGTH_BYTES + viewOf(this.rest).getUint32(0, true);
      if (this.rest.length < end) break;
      records.push(this.rest.subarray(LENGTH_BYTES, end));
      this.rest = this.rest.subarray(end);
    }
    return records;
  }
}

export function joined(pieces: Uint8Array[]): Uint8Array<ArrayBuffer> {
  const whole = new Uint8Array(pieces.reduce((sum, { length }) => sum + length, 0));
  let offset = 0;
  for (const piece of pieces) {
    whole.set(piece, offset);
    offset += piece.length;
  }
  return whole;
}

export const viewOf = (bytes: Uint8Array) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
