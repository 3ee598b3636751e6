import { commands } from '../definitions/index.js';
import { createProgram } from '../cli/program.js';
import { runProgram } from '../cli/run.js';

void runProgram(createProgram(commands), process.argv.slice(2));
