import type { CommandDefinition } from '../cli/command.js';
import {
  inputOptions,
  type ManifestOptions,
  type ObjectFormat,
  objectFormats,
  outputOption,
  pathsArgument,
  targetOptions,
} from './options.js';

export interface DefaultOptions extends ManifestOptions {
  readonly output: ObjectFormat;
}

export const defaultCommand: CommandDefinition = {
  name: 'default',
  summary: 'Print resources with their defaults filled in',
  description:
    'Print each OpenYurt resource as its webhook would store it. Other kinds are left out, and input with errors is refused.',
  argument: pathsArgument(),
  options: [...inputOptions(), outputOption(objectFormats), ...targetOptions()],
  examples: {
    'See what a NodePool gets by default': 'default -f pools.yaml',
    'The same under OpenYurt 1.7, as one JSON List':
      'default -f pools.yaml --openyurt-version 1.7 -o json',
  },
};
