import { Command } from 'commander';
import { version } from '../../../package.json';
import {
  addCommand,
  type CommandDefinition,
  formatExamples,
  helpHint,
  programName,
} from '../frame/command.js';
import { harmlessLines } from '../terminal/index.js';
import { apply } from './apply.js';
import { defaultCommand } from './default.js';
import { diff } from './diff.js';
import { doctor } from './doctor.js';
import { explain } from './explain.js';
import { install } from './install.js';
import { render } from './render.js';
import { runController } from './run-controller.js';
import { status } from './status.js';
import { validate } from './validate.js';

/** In the order that help lists them. */
const commands: readonly CommandDefinition[] = [
  validate,
  defaultCommand,
  render,
  explain,
  diff,
  apply,
  status,
  install,
  doctor,
  runController,
];

export function createProgram(): Command {
  const program = new Command(programName)
    .description('Write, check, apply and run OpenYurt resources.')
    .version(`yurt-toolkit ${version}`, '--version', 'print the version')
    .helpOption('-h, --help', 'show this help')
    .helpCommand('help [command]', "Show a command's options and examples")
    .showHelpAfterError(helpHint(programName))
    .configureOutput({ outputError: (text, write) => write(harmlessLines(text)) })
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
