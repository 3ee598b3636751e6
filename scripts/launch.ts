#!/usr/bin/env node
// A bin: it runs the bundle of its own name. As CommonJS, it starts no loader of ES modules.
import { basename, join } from 'node:path';
import { CompiledBundle } from './compiled-bundle.js';

new CompiledBundle(join(__dirname, 'bundles', basename(__filename))).run(require);
