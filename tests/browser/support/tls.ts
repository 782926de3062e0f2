import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { createServer } from 'node:tls';
import { promisify } from 'node:util';
import { passOn } from './relay.js';
import type { Server } from './server.js';
import { scratchFolder } from './tool.js';

/** The files of a certificate that only a browser with `ignoreHTTPSErrors` takes. */
export async function selfSigned(): Promise<{ cert: string; key: string }> {
  const folder = await scratchFolder();
  const [cert, key] = [join(folder, 'cert.pem'), join(folder, 'key.pem')];
  const order = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=game.test';
  await promisify(execFile)('openssl', [...order.split(' '), '-out', cert, '-keyout', key]);
  return { cert, key };
}

/** Serves the pages of `server` from an HTTPS origin of their own. Returns what makes the game page's URL there. */
export async function startHttpsSite(server: Server): Promise<(joinUrl: string) => string> {
  const files = await selfSigned();
  const site = createServer({ cert: await readFile(files.cert), key: await readFile(files.key) });
  passOn(site, 'secureConnection', () => server.url);
  await once(site.listen(0, '127.0.0.1'), 'listening');
  const origin = `https://site.test:${(site.address() as AddressInfo).port}`;
  return (joinUrl) => server.gamePage(joinUrl).replace(server.url, origin);
}
