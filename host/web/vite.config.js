import { resolve } from 'node:path';
import { defineConfig } from 'vite';

const here = (path) => resolve(import.meta.dirname, path);

export default defineConfig({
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
