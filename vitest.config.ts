import { defineConfig } from 'vitest/config';

const slow = {
  testTimeout: 300_000,
  hookTimeout: 300_000,
  expect: { poll: { timeout: 60_000, interval: 100 } },
};

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: 'unit',
          include: ['{schemas,packages,kubectl-plugin,extension}/**/*.test.ts'],
          // Nothing holds global state, and loading the schemas once per file would triple the run.
          isolate: false,
          testTimeout: 60_000,
        },
      },
      { test: { name: 'end-to-end', include: ['test/**/*.test.ts'], ...slow } },
      // These read other people's files, which the project does not hold.
      { test: { name: 'conformance', include: ['test/conformance/*.check.ts'], ...slow } },
    ],
  },
});
