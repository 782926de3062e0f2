// A checkpoint is JSON, in Latin-1 with the rest escaped. The engine has no TextEncoder, and a loop over the bytes would
// take more fuel than a tick has; by way of base64 they are copied natively.

const Bytes = Uint8Array as unknown as { fromBase64(text: string): Uint8Array };
declare function btoa(text: string): string;
declare function atob(text: string): string;

export function encodeCheckpoint(state: unknown): Uint8Array {
  const json = JSON.stringify(state ?? null);
  try {
    return Bytes.fromBase64(btoa(json));
  } catch {
    // `btoa` met a character beyond Latin-1. Searching for those costs fuel, so it is done only now.
    const escape = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
    return Bytes.fromBase64(btoa(json.replace(/[\u0100-\uffff]/g, escape)));
  }
}

export function decodeCheckpoint(bytes: ArrayLike<number>): unknown {
  return JSON.parse(atob((new Uint8Array(bytes) as unknown as { toBase64(): string }).toBase64()));
}
