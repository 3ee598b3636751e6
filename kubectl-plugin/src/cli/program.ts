import { Command } from 'commander';
import { version } from '../../../package.json';
import { sanitizeLines, print, stderr } from '../terminal/index.js';
import {
  addCommand,
  formatExamples,
  helpHint,
  type LoadableCommand,
  programName,
} from './command.js';

export function createProgram(commands: readonly LoadableCommand[]): Command {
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
    .addHelpText(
      'after',
      formatExamples({
        'Check a folder of manifests, and repair what can be repaired':
          'validate --fix -R manifests',
        "See each pool's workload": 'render -f set.yaml --nodepools pools.yaml',
        'Look up a field': 'explain yurtappset.spec.workload.workloadTweaks',
      }),
    );
  for (const definition of commands) addCommand(program, definition);
  return program;
}

/** The value of a flag that we do not know may be a credential, as in `--password=…`. */
function withoutFlagValue(complaint: string): string {
  return complaint.replace(/(unknown option '--[\w-]+)=.*'/s, "$1'");
}
