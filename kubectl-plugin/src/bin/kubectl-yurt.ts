import { createProgram } from '../definitions/index.js';
import { runProgram } from '../frame/run.js';

void runProgram(createProgram(), process.argv.slice(2));
