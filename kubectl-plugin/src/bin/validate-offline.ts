// The plugin with no other command and no client of a cluster, so that it starts sooner.
import { validate } from '../definitions/validate.js';
import { createProgram } from '../frame/program.js';
import { runProgram } from '../frame/run.js';

void runProgram(
  createProgram([{ ...validate, load: () => import('../commands/validate.js') }]),
  process.argv.slice(2),
);
