import type { BuildOptions, Plugin } from 'esbuild';

/** What the package's bundles and the extension's have in common. */
export const bundleOptions: BuildOptions = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  minifyWhitespace: true,
  minifySyntax: true,
  alias: {
    // The package's punycode import makes Node 22 print a deprecation warning.
    'whatwg-url': 'node:url',
    // Only from its ES module build can the bundler drop what we never call.
    yaml: './node_modules/yaml/browser/index.js',
  },
  legalComments: 'none',
  logLevel: 'warning',
};

/** The kubeconfig's reader takes two names from an index that leads to 15 MB of unused API types. */
export const withoutApiTypes: Plugin = {
  name: 'without-api-types',
  setup(bundler) {
    bundler.onLoad({ filter: /client-node.dist.gen.index\.js$/ }, () => ({
      contents: "export * from './configuration.js'; export * from './servers.js';",
    }));
  },
};
