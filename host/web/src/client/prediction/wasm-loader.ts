import type { MovementExports } from './simulator.js';

// Node's types don't declare it, and the library's must not need the DOM's.
declare const WebAssembly: {
  compile(bytes: ArrayBuffer | Uint8Array): Promise<object>;
  instantiate(module: object): Promise<{ exports: MovementExports }>;
};

/** By URL. The clients of one program share the code, and each has its own memory. */
const modules = new Map<string, Promise<object>>();

/** A new instance of `movement.wasm`: the one beside this file, unless there is a `url`. */
export async function instantiateMovement(url?: string | URL): Promise<MovementExports> {
  // Bundlers look for this very expression, and copy the file that it names.
  const href = String(url ?? new URL('./movement.wasm', import.meta.url));
  const module = modules.get(href) ?? download(href).then((bytes) => WebAssembly.compile(bytes));
  modules.set(href, module);
  try {
    return (await WebAssembly.instantiate(await module)).exports;
  } catch (error) {
    modules.delete(href);
    throw error;
  }
}

async function download(href: string): Promise<ArrayBuffer | Uint8Array> {
  // Node's `fetch` reads no files.
  if (href.startsWith('file:') && !('document' in globalThis)) {
    // In a variable, the name is hidden from bundlers that build for a browser.
    const name = 'node:fs/promises';
    const files = (await import(/* @vite-ignore */ /* webpackIgnore: true */ name)) as {
      readFile(url: URL): Promise<Uint8Array>;
    };
    return files.readFile(new URL(href));
  }
  const response = await fetch(href);
  if (!response.ok) throw new Error(`${href} answered ${response.status}`);
  return response.arrayBuffer();
}
