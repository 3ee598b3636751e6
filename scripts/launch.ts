#!/usr/bin/env node
// A bin: it runs the bundle of its own name. As CommonJS, it starts no loader of ES modules.
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';
import { CompiledBundle } from './compiled-bundle.js';

const bundle = join(__dirname, 'bundles', basename(__filename));
if (process.env.YURT_DEBUG) {
  // Node maps a stack trace to the sources only for what it has loaded itself.
  process.setSourceMapsEnabled(true);
  createRequire(__filename)(bundle);
} else {
  new CompiledBundle(bundle).run(require);
}
