import { execFileSync } from 'node:child_process';
import { join, resolve } from 'node:path';
import { build, type Metafile, type Plugin } from 'esbuild';
import { bin } from '../package.json';

const shared = { format: 'cjs', platform: 'node', target: 'node20', logLevel: 'warning' } as const;

/** The programs that start from saved bytecode, each with the script that saves it. */
const warmUps = {
  'kubectl-yurt': 'scripts/warm-up.ts',
  'yurt-language-server': 'scripts/warm-up-server.ts',
} as const;
const programs = Object.keys(warmUps) as (keyof typeof warmUps)[];

/** Keeps what two dependencies would load, and we never use, out of every run. */
export const lessAtStartUp: Plugin = {
  name: 'less-at-start-up',
  setup(bundler) {
    // Only yaml's ES module build lets the bundler drop all but its parser.
    bundler.onResolve({ filter: /^yaml$|^\./ }, ({ path, resolveDir }) => {
      const yaml = resolve('node_modules/yaml/browser');
      if (path === 'yaml') return { path: join(yaml, 'index.js'), sideEffects: false };
      return resolveDir.startsWith(yaml)
        ? { path: join(resolveDir, path), sideEffects: false }
        : null;
    });
    // commander needs child processes only for subcommands that are programs of their own.
    bundler.onResolve({ filter: /^node:child_process$/ }, ({ path, importer }) =>
      importer.includes(join('node_modules', 'commander')) ? { path, namespace: 'unused' } : null,
    );
    bundler.onLoad({ filter: /./, namespace: 'unused' }, () => ({ contents: '' }));
  },
};

/** Turns the programs' chunks into functions for `ChunkLoader`, and saves their bytecode. */
export async function prepareQuickStart({ outputs }: Metafile): Promise<void> {
  const chunks = new Set(programs.map((program) => `dist/${program}.js`));
  for (const chunk of chunks) {
    for (const { path, external } of outputs[chunk]?.imports ?? []) if (!external) chunks.add(path);
  }
  await build({
    ...shared,
    entryPoints: [...chunks],
    outbase: 'dist',
    outdir: 'dist/plugin',
    minifyWhitespace: true,
    banner: { js: '(function (module, require, chunkFile) {' },
    footer: { js: '})' },
    // It serves only to call `createRequire`, which takes a path as well as a URL.
    define: { 'import.meta.url': 'chunkFile' },
    supported: { 'dynamic-import': false },
  });
  for (const program of programs) {
    await build({
      ...shared,
      entryPoints: ['kubectl-plugin/src/bin/launch.ts'],
      outfile: bin[program],
      bundle: true,
      define: { entryChunk: JSON.stringify(`${program}.js`) },
    });
    execFileSync(process.execPath, ['--import', 'tsx', warmUps[program]], {
      stdio: ['ignore', 'ignore', 'inherit'],
    });
  }
}
