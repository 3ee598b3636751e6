import type { Argument, Option } from 'commander';
import type { ExitStatus } from './exit-status.js';

/** Command lines without the program's name, each under a sentence that says what it does. */
export type Examples = Readonly<Record<string, string>>;

interface CommandModule {
  /**
   * `options` has one camel-cased key for each of the definition's options. With no status it has
   * succeeded. A thrown `Refusal` exits with 1, and any other `UserError` with 2.
   */
  run(args: string[], options: never): Promise<ExitStatus> | Promise<void>;
}

/** All that help and shell completion know of a command. It must be cheap to import. */
export interface CommandDefinition {
  readonly name: string;
  /** A few words for the list of commands. */
  readonly summary: string;
  readonly description: string;
  readonly argument?: Argument;
  readonly options: readonly Option[];
  readonly examples: Examples;
}

export interface LoadableCommand extends CommandDefinition {
  /** Imports the command's code, so that no command pays for loading another. */
  readonly load: () => Promise<CommandModule>;
}

/** A word such as `create`, which the name of one of its commands must follow. */
export interface CommandGroup extends Omit<CommandDefinition, 'argument' | 'options'> {
  readonly commands: readonly LoadableCommand[];
}
