#!/usr/bin/env node
import { complete } from '../completion/complete.js';
import { createProgram } from '../cli/program.js';

process.stdout.write(await complete(createProgram(), process.argv.slice(2)));
