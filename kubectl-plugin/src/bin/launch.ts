#!/usr/bin/env node
// Built as CommonJS, so that Node need not start its loader of ES modules.
import { join } from 'node:path';
import { ChunkLoader } from './chunk-loader.js';

/** The build makes one launcher for each program. */
declare const entryChunk: string;

new ChunkLoader(require).load(join(__dirname, 'plugin', entryChunk));
