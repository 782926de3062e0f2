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

/** Several subprotocols are offered as a list, which every WebSocket takes, though `SocketClass` doesn't insist. */
export function openSocket(WebSocket: SocketClass, url: string, offer: string | string[]): Socket {
  return new WebSocket(url, offer as string) as Socket;
}

export async function defaultSocketClass(): Promise<SocketClass> {
  // Node has none of its own before version 22.
  return (globalThis as { WebSocket?: SocketClass }).WebSocket ?? (await import('ws')).WebSocket;
}
