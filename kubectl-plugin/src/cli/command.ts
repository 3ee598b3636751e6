import { type Argument, Command, type Option } from 'commander';
import type { ExitStatus } from './exit-status.js';

export const programName = 'kubectl yurt';

/** Command lines without the program's name, each under a sentence that says what it does. */
export type Examples = Readonly<Record<string, string>>;

interface CommandModule {
  /** `options` has one camel-cased key for each of the definition's options. */
  run(args: string[], options: never): Promise<ExitStatus>;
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

export function addCommand(program: Command, definition: LoadableCommand): void {
  const command = new Command(definition.name)
    .copyInheritedSettings(program)
    .summary(definition.summary)
    .description(definition.description)
    .addHelpText('after', formatExamples(definition.examples))
    .action(async () => {
      const code = await definition.load();
      process.exitCode = await code.run(command.args, command.opts<never>());
    });
  if (definition.argument) command.addArgument(definition.argument);
  for (const option of definition.options) command.addOption(option);
  program.addCommand(command.showHelpAfterError(helpHint(`${programName} ${definition.name}`)));
}

export function helpHint(command: string): string {
  return `Run "${command} --help" for usage.`;
}

/** An example that pipes into the plugin spells out the program's name itself. */
export function formatExamples(examples: Examples): string {
  const blocks = Object.entries(examples).map(([purpose, line]) => {
    const commandLine = line.includes(programName) ? line : `${programName} ${line}`;
    return `  # ${purpose}\n  ${commandLine}`;
  });
  return `\nExamples:\n${blocks.join('\n\n')}`;
}
