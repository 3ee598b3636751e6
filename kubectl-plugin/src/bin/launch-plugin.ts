#!/usr/bin/env node
// Built as CommonJS, so that Node need not start its loader of ES modules.
import { join } from 'node:path';
import { CompiledBundle } from './compiled-bundle.js';

const isOfflineCheck = process.argv[2] === 'validate' && !process.argv.includes('--cluster');
const bundle = isOfflineCheck ? 'validate-offline.js' : 'kubectl-yurt.js';
new CompiledBundle(join(__dirname, 'bundles', bundle)).run(require);
