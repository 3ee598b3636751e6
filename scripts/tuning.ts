import { join, resolve } from 'node:path';
import type { Plugin } from 'esbuild';

/**
 * Node 20 gives every object that starts with a spread a hidden class of its own, which slows all
 * the code that reads it, js-yaml's threefold. esbuild's stand-in for a spread does not.
 */
export const quickSyntax = { 'object-rest-spread': false };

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
