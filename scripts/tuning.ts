import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Plugin } from 'esbuild';

const leadingSpread = '...DEFAULT_PARSER_OPTIONS,';

/**
 * js-yaml makes its parser's state from an object literal that starts with a spread. Node 20 gives
 * every such object a hidden class of its own, which triples the time to read many documents.
 * Any property in front of the spread avoids that, and this one is overwritten by it.
 */
export const jsYamlSpeed: Plugin = {
  name: 'js-yaml-speed',
  setup(bundler) {
    bundler.onLoad({ filter: /[\\/]js-yaml\.mjs$/ }, ({ path }) => {
      // The Kubernetes client has an older js-yaml of its own, for kubeconfigs.
      if (path.includes('@kubernetes')) return undefined;
      const source = readFileSync(path, 'utf8');
      if (!source.includes(leadingSpread)) {
        throw new Error(
          'js-yaml has changed. Measure whether jsYamlSpeed in scripts/tuning.ts is still needed.',
        );
      }
      return { contents: source.replace(leadingSpread, `filename: "", ${leadingSpread}`) };
    });
  },
};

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
