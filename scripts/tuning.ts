import { readFileSync } from 'node:fs';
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
