#!/usr/bin/env node
// Built as CommonJS, so that Node need not start its loader of ES modules.
import { join } from 'node:path';
import { CompiledBundle } from './compiled-bundle.js';

const isOfflineCheck = process.argv[2] === 'validate' && !process.argv.includes('--cluster');
// Only the whole plugin keeps the names of its functions, which a stack trace needs.
const bundle =
  isOfflineCheck && !process.env.YURT_DEBUG ? 'validate-offline.js' : 'kubectl-yurt.js';
new CompiledBundle(join(__dirname, 'bundles', bundle)).run(require);
