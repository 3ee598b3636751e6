#!/usr/bin/env node
import { join } from 'node:path';
import { CompiledBundle } from './compiled-bundle.js';

new CompiledBundle(join(__dirname, 'bundles', 'yurt-language-server.js')).run(require);
