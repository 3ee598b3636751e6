import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build, type Plugin } from 'esbuild';
import { bin } from '../package.json';
import { bundleOptions, withoutApiTypes } from './bundle-options.js';
import { bundledLicences } from './licences.js';
import { readRuleFixtures } from './rule-fixtures.js';

const entryPoints = {
  core: 'packages/workspace/src/library/index.ts',
  controller: 'packages/controller/src/index.ts',
};

/** What the bins run, each with the script that saves its bytecode. */
const programs = [
  {
    file: bin['kubectl-yurt'],
    entry: 'kubectl-plugin/src/bin/kubectl-yurt.ts',
    warmUp: 'scripts/warm-up-plugin.ts',
  },
  {
    file: bin['yurt-language-server'],
    entry: 'packages/language-server/src/bin.ts',
    warmUp: 'scripts/warm-up-server.ts',
  },
];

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

const options = { ...bundleOptions, plugins: [ruleExamples, withoutApiTypes] };

const { metafile } = await build({
  ...options,
  entryPoints,
  outdir: 'dist',
  chunkNames: 'chunks/[name]-[hash]',
  // The exports share one copy of the core, so that `instanceof` holds between them.
  splitting: true,
  format: 'esm',
  // CommonJS dependencies call `require` for Node's own modules. An import would stop a browser.
  banner: {
    js: "const require=globalThis.process?.getBuiltinModule?.('module').createRequire(import.meta.url);",
  },
  metafile: true,
});
const metafiles = [metafile];

for (const { file, entry, warmUp } of programs) {
  const outfile = join('dist/bundles', basename(file));
  const program = await build({
    ...options,
    entryPoints: [entry],
    outfile,
    format: 'cjs',
    minifyIdentifiers: true,
    sourcemap: true,
    sourcesContent: false,
    // `asAscii` moves the rest of a line away from where the source map has it.
    lineLimit: 200,
    // It serves only to call `createRequire`, which takes a path as well as a URL.
    define: { 'import.meta.url': '__filename' },
    supported: { 'dynamic-import': false },
    metafile: true,
  });
  metafiles.push(program.metafile);
  writeFileSync(outfile, asAscii(readFileSync(outfile, 'utf8')));
  execFileSync(process.execPath, ['--import', 'tsx', warmUp, outfile], {
    stdio: ['ignore', 'ignore', 'inherit'],
  });
}

for (const outfile of Object.values(bin)) {
  await build({ ...options, entryPoints: ['scripts/launch.ts'], outfile, format: 'cjs' });
  chmodSync(outfile, 0o755);
}
writeFileSync('dist/THIRD-PARTY-LICENSES.txt', bundledLicences(metafiles));

/** esbuild escapes other characters everywhere but in regular expressions. */
function asAscii(code: string): string {
  return code.replaceAll(
    /[\x80-\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
