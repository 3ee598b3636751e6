import { Command } from 'commander';
import { version } from '../../../package.json';
import { commands } from '../definitions/index.js';
import { print, sanitizeLines, stderr } from '../terminal/index.js';
import type { CommandGroup, Examples, LoadableCommand } from './command.js';
import { exitStatus } from './exit-status.js';

const programName = 'kubectl yurt';

const examples = {
  'Check a folder of manifests, and repair what can be repaired': 'validate --fix -R manifests',
  "See each pool's workload": 'render -f set.yaml --nodepools pools.yaml',
  'Look up a field': 'explain yurtappset.spec.workload.workloadTweaks',
};

export function createProgram(): Command {
  const program = new Command(programName)
    .description('Write, check, apply and run OpenYurt resources.')
    .version(`yurt-toolkit ${version}`, '--version', 'print the version')
    .helpOption('-h, --help', 'show this help')
    .helpCommand('help [command]', "Show a command's options and examples")
    .showHelpAfterError(helpHint(programName))
    .configureOutput({
      writeOut: (text) => void print(text),
      writeErr: (text) => void print(text, stderr),
      outputError: (text, write) => write(sanitizeLines(withoutFlagValue(text))),
    })
    .exitOverride()
    .addHelpText('after', formatExamples(examples));
  for (const definition of commands) addCommand(program, definition);
  return program;
}

function addCommand(
  parent: Command,
  definition: LoadableCommand | CommandGroup,
  words: string = programName,
): void {
  const fullName = `${words} ${definition.name}`;
  const command = parent
    .command(definition.name)
    .summary(definition.summary)
    .description(definition.description)
    .addHelpText('after', formatExamples(definition.examples))
    .showHelpAfterError(helpHint(fullName));
  if ('commands' in definition) {
    command.helpCommand(false);
    for (const inner of definition.commands) addCommand(command, inner, fullName);
    return;
  }
  command.action(async () => {
    const code = await definition.load();
    process.exitCode = (await code.run(command.args, command.opts<never>())) ?? exitStatus.success;
  });
  if (definition.argument) command.addArgument(definition.argument);
  for (const option of definition.options) command.addOption(option);
}

function helpHint(command: string): string {
  return `Run "${command} --help" for usage.`;
}

/** An example that pipes into the plugin spells out the program's name itself. */
function formatExamples(lines: Examples): string {
  const blocks = Object.entries(lines).map(([purpose, line]) => {
    const commandLine = line.includes(programName) ? line : `${programName} ${line}`;
    return `  # ${purpose}\n  ${commandLine}`;
  });
  return `\nExamples:\n${blocks.join('\n\n')}`;
}

/** The value of a flag that we do not know may be a credential, as in `--password=…`. */
function withoutFlagValue(complaint: string): string {
  return complaint.replace(/(unknown option '--[\w-]+)=.*'/s, "$1'");
}
