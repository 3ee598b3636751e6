import { commands } from '../definitions/index.js';
import { createProgram } from '../frame/program.js';
import { runProgram } from '../frame/run.js';

void runProgram(createProgram(commands), process.argv.slice(2));
