import { defineConfig } from 'vitest/config';

// The limits are for a loaded machine that draws without a GPU. No test waits them out.
export default defineConfig({
  test: {
    include: ['browser/**/*.test.ts'],
    // A file spends about half of its time waiting for a server's clock.
    maxWorkers: 2,
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000, interval: 100 } },
  },
});
