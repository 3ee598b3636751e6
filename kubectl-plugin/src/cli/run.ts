import { Refusal, UserError } from '@yurt-toolkit/core/model';
import { type Command, CommanderError } from 'commander';
import { clearProgress, printError, watchOutput } from '../terminal/index.js';
import { normaliseArguments, withKindSpeltOut } from './arguments.js';
import { exitStatus } from './exit-status.js';

/** Runs one command line and leaves its status in `process.exitCode`. */
export async function runProgram(program: Command, args: readonly string[]): Promise<void> {
  watchOutput(failFatally);
  process.on('uncaughtException', failFatally);
  try {
    const typed = await withKindSpeltOut(program, args);
    const words = typed.length === 0 ? ['--help'] : normaliseArguments(program, typed);
    await program.parseAsync(words, { from: 'user' });
  } catch (error) {
    // Commander has already printed the help, the version or its complaint.
    if (!(error instanceof CommanderError)) fail(error);
    else if (error.exitCode !== 0) process.exitCode = exitStatus.failed;
  }
  clearProgress();
}

function fail(error: unknown): void {
  process.exitCode = error instanceof Refusal ? exitStatus.refused : exitStatus.failed;
  if (error instanceof UserError) {
    printError(error.message);
  } else if (process.env.YURT_DEBUG) {
    console.error(error);
  } else {
    printError(
      `yurt-toolkit failed unexpectedly: ${String(error)}\n` +
        'This is a fault of ours. Run it again with YURT_DEBUG=1, and report what it prints.',
    );
  }
}

function failFatally(error: unknown): never {
  fail(error);
  process.exit();
}
