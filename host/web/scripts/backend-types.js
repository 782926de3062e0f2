// Writes src/backend/schema.ts from the OpenAPI document of the binary in RUNHOST_BIN, or else of the debug build.
// With --check it writes nothing, and fails if that file is stale.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import process from 'node:process';
import { createInterface } from 'node:readline';
import { URL } from 'node:url';
import openapiTS, { astToString } from 'openapi-typescript';
import ts from 'typescript';

const BINARY = process.env.RUNHOST_BIN ?? resolve(import.meta.dirname, '../../../target/debug/runhost');
const SCHEMA = resolve(import.meta.dirname, '../src/backend/schema.ts');
const HEADER = "// Generated from the API's OpenAPI document by `npm run generate:backend`. Do not edit.\n\n";
const OPTIONS = {
  // Otherwise a request would have to give every field that has a default.
  defaultNonNullable: false,
  // Otherwise a run's `params` could hold nothing.
  emptyObjectsUnknown: true,
  transform: ({ format }) => (format === 'binary' ? ts.factory.createTypeReferenceNode('Blob') : undefined),
};

const types = HEADER + (await generate());
if (!process.argv.includes('--check')) {
  await writeFile(SCHEMA, types);
} else if (types !== (await readFile(SCHEMA, 'utf8'))) {
  process.stderr.write(`${SCHEMA} is stale: run \`npm run generate:backend\` in host/web\n`);
  process.exitCode = 1;
}

async function generate() {
  const data = await mkdtemp(join(tmpdir(), 'runhost-'));
  const server = spawn(BINARY, ['serve', '--port', '0', '--data', data], { stdio: ['ignore', 'pipe', 'pipe'] });
  try {
    const document = new URL('/api/v1/openapi.json', await addressOf(server));
    return astToString(await openapiTS(document, OPTIONS));
  } finally {
    if (server.pid !== undefined && server.kill('SIGKILL')) await once(server, 'exit');
    await rm(data, { recursive: true, force: true });
  }
}

function addressOf(server) {
  let log = '';
  server.stderr.on('data', (piece) => (log += piece));
  return new Promise((listening, failed) => {
    server.once('error', failed).once('close', () => failed(new Error(`runhost ended before it listened:\n${log}`)));
    createInterface(server.stdout).on('line', (line) => {
      const address = /^listening on (\S+)/.exec(line)?.[1];
      if (address) listening(address);
    });
  });
}
