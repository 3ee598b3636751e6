import { createProgram } from '../cli/program.js';
import { runProgram } from '../cli/run.js';

export function main(): void {
  const args = process.argv.slice(2);
  // `kubectl_complete-yurt` puts this word first, as Cobra's programs have it.
  if (args[0] === '__complete') void printCompletions(args.slice(1));
  else void runProgram(createProgram(), args);
}

async function printCompletions(words: readonly string[]): Promise<void> {
  const { complete } = await import('../completion/complete.js');
  process.stdout.write(await complete(createProgram(), words));
}

main();
