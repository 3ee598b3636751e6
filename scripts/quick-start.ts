import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, type BuildOptions, type Metafile, type Plugin } from 'esbuild';
import { bin } from '../package.json';

/** What the bins run, each with the script that saves its bytecode. */
const bundles = [
  {
    name: 'validate-offline',
    entry: 'kubectl-plugin/src/bin/validate-offline.ts',
    warmUp: 'scripts/warm-up.ts',
    isOffline: true,
  },
  {
    name: 'kubectl-yurt',
    entry: 'kubectl-plugin/src/bin/kubectl-yurt.ts',
    warmUp: 'scripts/warm-up.ts',
    isOffline: false,
  },
  {
    name: 'yurt-language-server',
    entry: 'packages/language-server/src/bin.ts',
    warmUp: 'scripts/warm-up-server.ts',
    isOffline: false,
  },
];

const launchers = {
  [bin['kubectl-yurt']]: 'kubectl-plugin/src/bin/launch-plugin.ts',
  [bin['yurt-language-server']]: 'kubectl-plugin/src/bin/launch-server.ts',
};

/** Leaves out what only `--cluster` imports. The launcher gives that flag to the whole plugin. */
const withoutCluster: Plugin = {
  name: 'without-cluster',
  setup(bundler) {
    bundler.onResolve({ filter: /^\./ }, ({ kind, importer }) =>
      kind === 'dynamic-import' && importer.endsWith(join('cluster', 'optional.ts'))
        ? { external: true }
        : null,
    );
  },
};

/**
 * Builds the bins, and each bundle as one function for `CompiledBundle`. Split into chunks, every
 * call from one to another would go through a getter.
 */
export async function buildBins(options: BuildOptions): Promise<Metafile[]> {
  const metafiles: Metafile[] = [];
  for (const { name, entry, warmUp, isOffline } of bundles) {
    const outfile = `dist/bundles/${name}.js`;
    const { metafile } = await build({
      ...options,
      entryPoints: [entry],
      outfile,
      format: 'cjs',
      banner: { js: '(function (require, bundleFile) {' },
      footer: { js: '})' },
      // It serves only to call `createRequire`, which takes a path as well as a URL.
      define: { 'import.meta.url': 'bundleFile' },
      supported: { 'dynamic-import': false },
      minifyIdentifiers: isOffline,
      plugins: [...(isOffline ? [withoutCluster] : []), ...(options.plugins ?? [])],
      metafile: true,
    });
    metafiles.push(metafile);
    writeFileSync(outfile, asAscii(readFileSync(outfile, 'utf8')));
    execFileSync(process.execPath, ['--import', 'tsx', warmUp, outfile], {
      stdio: ['ignore', 'ignore', 'inherit'],
    });
  }
  for (const [outfile, entry] of Object.entries(launchers)) {
    await build({ ...options, entryPoints: [entry], outfile, format: 'cjs' });
  }
  return metafiles;
}

/** esbuild escapes other characters everywhere but in regular expressions. */
function asAscii(code: string): string {
  return code.replaceAll(
    /[\x80-\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
