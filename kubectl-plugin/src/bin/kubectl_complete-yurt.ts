#!/usr/bin/env node
import { complete } from '../completion/complete.js';
import { commands } from '../definitions/index.js';
import { createProgram } from '../cli/program.js';

process.stdout.write(await complete(createProgram(commands), process.argv.slice(2)));
