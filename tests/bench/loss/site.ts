/** A process that serves an empty page, and the checkout's TypeScript as modules. It prints its address. */

import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, join } from 'node:path';
import ts from 'typescript';

const ROOT = join(import.meta.dirname, '../../..');
const PAGE =
  '<!doctype html><link rel="icon" href="data:,"><script type="module" src="/tests/bench/loss/page.js"></script>';
const compilerOptions = { target: ts.ScriptTarget.ES2022, module: ts.ModuleKind.ESNext, verbatimModuleSyntax: true };

async function fileAt(path: string): Promise<{ type: string; body: string | Buffer }> {
  if (path === '/') return { type: 'text/html', body: PAGE };
  if (extname(path) === '.wasm') return { type: 'application/wasm', body: await readFile(join(ROOT, path)) };
  const source = await readFile(join(ROOT, `${path.replace(/\.js$/, '')}.ts`), 'utf8');
  return { type: 'text/javascript', body: ts.transpileModule(source, { compilerOptions }).outputText };
}

const files = new Map<string, ReturnType<typeof fileAt>>();
const site = createServer((request, response) => {
  const { pathname } = new URL(request.url ?? '/', 'http://localhost');
  const file = files.get(pathname) ?? fileAt(pathname);
  files.set(pathname, file);
  file.then(
    ({ type, body }) => response.writeHead(200, { 'Content-Type': type }).end(body),
    () => response.writeHead(404).end(),
  );
});
// WebTransport needs a secure context, which `localhost` is.
site.listen(0, '127.0.0.1', () => console.log(`http://localhost:${(site.address() as AddressInfo).port}/`));
