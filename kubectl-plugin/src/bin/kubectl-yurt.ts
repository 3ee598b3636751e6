#!/usr/bin/env node
import { createProgram } from '../definitions/index.js';
import { runProgram } from '../frame/run.js';

await runProgram(createProgram(), process.argv.slice(2));
