/** The part of the WebSocket interface that the client uses. */
export interface Socket {
  binaryType: string;
  readonly readyState: number;
  onmessage: ((event: { data: string | ArrayBuffer }) => void) | null;
  onclose: ((event: { code: number; reason: string }) => void) | null;
  onerror: (() => void) | null;
  send(data: string | Uint8Array): void;
  close(code?: number): void;
}

/** The browser's `WebSocket`, that of the package `ws`, or anything like them. */
export type SocketClass = new (url: string, protocol: string) => object;

export async function defaultSocketClass(): Promise<SocketClass> {
  // Node has none of its own before version 22.
  return (globalThis as { WebSocket?: SocketClass }).WebSocket ?? (await import('ws')).WebSocket;
}
