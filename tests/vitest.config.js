import { defineConfig } from 'vitest/config';

// The limits are for a loaded machine that draws without a GPU. No test waits them out.
export default defineConfig({
  test: {
    include: ['browser/**/*.test.ts'],
    fileParallelism: false,
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000, interval: 100 } },
  },
});
