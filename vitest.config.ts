import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

const olderKubernetes = ['1.18.8', '1.30.3'];
const clusterInstalls = [
  'test/controller/chart-install.test.ts',
  'test/cluster/install-interrupted.test.ts',
  'test/controller/platform-admin-upgrade.test.ts',
];
/** Huge input, broken connections and killed processes. */
const underStrain = [
  'test/cli/limits.test.ts',
  'test/controller/{one-writer,resilience,rollout-fleet}.test.ts',
  'test/language-server/robustness.test.ts',
];

// Programs written in Go then spend less on collecting garbage and on idle threads.
const frugalGo = { GOGC: 'off', GOMEMLIMIT: '2GiB', GOMAXPROCS: '1' };
// Every start of Node would parse the public authorities' certificates, and only npm needs them.
const noAuthorities = {
  NODE_EXTRA_CA_CERTS: '',
  NODE_OPTIONS: '--use-openssl-ca',
  SSL_CERT_FILE: '',
};
const loopbackOnly = { ...frugalGo, ...noAuthorities };

const endToEnd = {
  // A worker keeps its modules and its control plane from one file to the next.
  isolate: false,
  globalSetup: 'test/harness/fetch-tools.ts',
  env: loopbackOnly,
  testTimeout: 300_000,
  hookTimeout: 300_000,
  expect: { poll: { timeout: 120_000, interval: 200 } },
};

const unitTests = '{schemas,packages,kubectl-plugin,extension}/**/*.test.ts';
const endToEndTests = 'test/**/*.test.ts';
const editorAgreement = 'test/language-server/agreement.test.ts';
const rolloutCommands = 'test/cluster/rollout.test.ts';
const slowOrForeign = [
  rolloutCommands,
  'test/{packaging,editor,guide}/**',
  editorAgreement,
  ...clusterInstalls,
  ...underStrain,
  '**/node_modules/**',
];

export default defineConfig({
  test: {
    // More workers than cores, since a test of a cluster often waits.
    maxWorkers: Math.min(availableParallelism() + 2, 8),
    // A clean checkout has no stale entries, and each project after the first skips the transforms.
    experimental: { fsModuleCache: Boolean(process.env.CI) },
    projects: [
      {
        test: {
          name: 'unit',
          include: [unitTests],
          // Nothing holds global state, and loading the schemas once per file would triple the run.
          isolate: false,
          env: loopbackOnly,
          testTimeout: 60_000,
        },
      },
      {
        test: {
          ...endToEnd,
          name: 'end-to-end',
          include: [endToEndTests],
          exclude: slowOrForeign,
        },
      },
      // Both of those as one project, whose workers load the modules once.
      {
        test: {
          ...endToEnd,
          name: 'quick',
          include: [unitTests, endToEndTests],
          exclude: slowOrForeign,
        },
      },
      {
        test: { ...endToEnd, name: 'slow:install', include: ['test/packaging/*.test.ts'], env: {} },
      },
      { test: { ...endToEnd, name: 'slow:install-in-cluster', include: clusterInstalls } },
      { test: { ...endToEnd, name: 'slow:strain', include: underStrain } },
      { test: { ...endToEnd, name: 'slow:rollout', include: [rolloutCommands] } },
      { test: { ...endToEnd, name: 'slow:editor', include: ['test/editor/*.test.ts'] } },
      { test: { ...endToEnd, name: 'slow:agreement', include: [editorAgreement] } },
      { test: { ...endToEnd, name: 'slow:guide', include: ['test/guide/*.test.ts'] } },
      {
        test: {
          ...endToEnd,
          name: 'slow:replay',
          include: ['test/upstream/replay.test.ts'],
          env: { ...loopbackOnly, YURT_TEST_WHOLE_REPLAY: '1' },
        },
      },
      ...olderKubernetes.map((version) => ({
        test: {
          ...endToEnd,
          name: `slow:kubernetes-${version}`,
          include: ['test/cluster/{apply,install,status}.test.ts'],
          env: {
            ...loopbackOnly,
            YURT_TEST_KUBERNETES: version,
            // One round is enough to show that no result depends on a reused process.
            YURT_TEST_NEW_PROCESSES: version === olderKubernetes.at(-1) ? '1' : '',
          },
        },
      })),
      // These read other people's files, which the project does not hold.
      { test: { ...endToEnd, name: 'conformance', include: ['test/conformance/*.check.ts'] } },
      // These run OpenYurt's own manager, whose port is fixed. See docs/contributing.md.
      {
        test: {
          ...endToEnd,
          name: 'upstream',
          include: ['test/upstream/**/*.check.ts'],
          fileParallelism: false,
        },
      },
    ],
  },
});
