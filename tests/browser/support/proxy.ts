import { once } from 'node:events';
import { createServer, request, type IncomingMessage } from 'node:http';
import { connect, type AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';

export interface Proxy {
  /** With the prefix. */
  url: string;
  /** Where it sends what it gets. */
  target: string;
}

/** An origin of its own that passes on what is under `prefix`, without it, and knows no other path. */
export async function startProxy(prefix: string): Promise<Proxy> {
  const proxy = { url: '', target: '' };
  const inner = ({ url = '' }: IncomingMessage) => (url.startsWith(`${prefix}/`) ? url.slice(prefix.length) : null);
  const server = createServer((asked, answer) => {
    const path = inner(asked);
    if (!path || !proxy.target) return void answer.writeHead(path ? 502 : 404).end();
    const onward = request(proxy.target + path, { method: asked.method, headers: asked.headers }, (got) =>
      got.pipe(answer.writeHead(got.statusCode ?? 502, got.headers)),
    );
    asked.pipe(onward.on('error', () => answer.destroy()));
  });
  server.on('upgrade', (asked, socket) => {
    const onward = connect(Number(new URL(proxy.target).port), '127.0.0.1');
    const headers = Object.entries(asked.headers).map(([name, value]) => `${name}: ${String(value)}\r\n`);
    onward.write(`GET ${inner(asked) ?? '/nowhere'} HTTP/1.1\r\n${headers.join('')}\r\n`);
    socket.on('error', () => onward.destroy()).pipe(onward);
    onward.on('error', () => socket.destroy()).pipe(socket);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  proxy.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}${prefix}`;
  return proxy;
}
