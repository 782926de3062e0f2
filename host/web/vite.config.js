import { resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { defineConfig } from 'vite';

const here = (path) => resolve(import.meta.dirname, path);

/** The server sends these to browsers that accept gzip. */
const gzipCopies = {
  name: 'gzip-copies',
  generateBundle: {
    order: 'post',
    handler(_, bundle) {
      for (const { fileName, code, source } of Object.values(bundle)) {
        if (!fileName.startsWith('assets/')) continue;
        this.emitFile({ type: 'asset', fileName: `${fileName}.gz`, source: gzipSync(code ?? source, { level: 9 }) });
      }
    },
  },
};

export default defineConfig({
  plugins: [gzipCopies],
  root: here('src/pages'),
  // A proxy may serve the pages under a path prefix.
  base: './',
  build: {
    outDir: here('dist/pages'),
    emptyOutDir: true,
    assetsInlineLimit: 0,
    // three.js is one large chunk, and the game page needs it before it can show anything.
    chunkSizeWarningLimit: 1000,
    rolldownOptions: {
      input: ['index', 'play', 'dev', 'watch', 'ops'].map((page) => here(`src/pages/${page}.html`)),
      // Only Node imports it, for want of a WebSocket of its own.
      external: ['ws'],
    },
  },
  // The limits are for a loaded machine. No test waits them out.
  test: {
    root: here('.'),
    include: ['test/**/*.test.ts'],
    testTimeout: 120_000,
    expect: { poll: { timeout: 60_000 } },
  },
});
