const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

/** Reads bits, most significant first, and Exp-Golomb numbers. Throws at anything malformed. */
export class BitReader {
  private position = 0;

  constructor(private readonly bytes: Uint8Array) {}

  flag(): boolean {
    const byte = this.bytes[this.position >> 3];
    if (byte === undefined) throw new Error('the frame ends too soon');
    return ((byte >> (7 - (this.position++ & 7))) & 1) === 1;
  }

  unsigned(): number {
    let zeros = 0;
    while (!this.flag()) zeros++;
    const value = 2 ** zeros + this.bits(zeros) - 1;
    if (value > 0xffff_ffff) throw new Error('a number is over 32 bits');
    return value;
  }

  signed(): number {
    const coded = this.unsigned();
    return (coded >>> 1) ^ -(coded & 1);
  }

  optional(): number | null {
    const coded = this.unsigned();
    return coded === 0 ? null : coded - 1;
  }

  byte(): number {
    return this.bits(8);
  }

  float(): number {
    const bytes = new DataView(new ArrayBuffer(4));
    bytes.setUint32(0, this.bits(32));
    return bytes.getFloat32(0);
  }

  text(): string {
    return utf8.decode(Uint8Array.from(this.list(() => this.byte())));
  }

  /** A count and that many items. Every item takes at least a bit, so a false count soon runs out of frame. */
  list<T>(item: () => T): T[] {
    const items: T[] = [];
    for (let left = this.unsigned(); left > 0; left--) items.push(item());
    return items;
  }

  private bits(count: number): number {
    let value = 0;
    // Not a shift, which would turn 32 bits negative.
    for (let i = 0; i < count; i++) value = value * 2 + Number(this.flag());
    return value;
  }
}
