/** The part of the WebSocket interface that the client uses. */
export interface Socket {
  binaryType: string;
  readonly readyState: number;
  /** The subprotocol that the server chose. */
  readonly protocol: string;
  onmessage: ((event: { data: string | ArrayBuffer }) => void) | null;
  onclose: ((event: { code: number; reason: string }) => void) | null;
  onerror: (() => void) | null;
  send(data: string | Uint8Array): void;
  close(code?: number): void;
}

/** The browser's `WebSocket`, that of the package `ws`, or anything like them. */
export type SocketClass = new (url: string, protocol: string) => object;

export function openSocket(WebSocket: SocketClass, url: string, protocol: string): Socket {
  if (protocol !== 'runhost.bin.v2') return new WebSocket(url, protocol) as Socket;
  try {
    // An older server knows only v1.
    return new WebSocket(url, [protocol, 'runhost.bin.v1'] as unknown as string) as Socket;
  } catch {
    // Every WebSocket takes a list, but a class of the caller's own need not.
    return new WebSocket(url, 'runhost.bin.v1') as Socket;
  }
}

export async function defaultSocketClass(): Promise<SocketClass> {
  // Node has none of its own before version 22.
  return (globalThis as { WebSocket?: SocketClass }).WebSocket ?? (await import('ws')).WebSocket;
}
