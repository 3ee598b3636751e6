import { chmodSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, type BuildOptions, type Plugin } from 'esbuild';
import { bin } from '../package.json';
import { bundledLicences } from './licences.js';
import { buildBins } from './quick-start.js';
import { readRuleFixtures } from './rule-fixtures.js';
import { jsYamlSpeed, lessAtStartUp } from './tuning.js';

const entryPoints = {
  'kubectl_complete-yurt': 'kubectl-plugin/src/bin/kubectl_complete-yurt.ts',
  core: 'packages/core/src/index.ts',
  controller: 'packages/controller/src/index.ts',
};

/** Gives `explain` the examples that the rules' tests run. */
const ruleExamples: Plugin = {
  name: 'rule-examples',
  setup(bundler) {
    const namespace = 'rule-examples';
    bundler.onResolve({ filter: /^bundled:rule-examples$/ }, ({ path }) => ({ path, namespace }));
    bundler.onLoad({ filter: /./, namespace }, () => ({
      contents: JSON.stringify(readRuleFixtures()),
      loader: 'json',
    }));
  },
};

mkdirSync('dist', { recursive: true });
for (const name of readdirSync('dist')) {
  if (name !== 'types') rmSync(join('dist', name), { recursive: true });
}

const options: BuildOptions = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  minifyWhitespace: true,
  minifySyntax: true,
  // The package's punycode import makes Node 22 print a deprecation warning.
  alias: { 'whatwg-url': 'node:url' },
  plugins: [ruleExamples, jsYamlSpeed, lessAtStartUp],
  legalComments: 'none',
  logLevel: 'warning',
};

const { metafile } = await build({
  ...options,
  entryPoints,
  outdir: 'dist',
  chunkNames: 'chunks/[name]-[hash]',
  // The exports share one copy of the core, so that `instanceof` holds between them.
  splitting: true,
  format: 'esm',
  // CommonJS dependencies call `require` for Node's own modules.
  banner: {
    js: "import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);",
  },
  metafile: true,
});

const metafiles = [metafile, ...(await buildBins(options))];
for (const file of Object.values(bin)) chmodSync(file, 0o755);
writeFileSync('dist/THIRD-PARTY-LICENSES.txt', bundledLicences(metafiles));
