import { createProgram } from '../cli/program.js';
import { runProgram } from '../cli/run.js';

export function main(): void {
  void runProgram(createProgram(), process.argv.slice(2));
}

main();
