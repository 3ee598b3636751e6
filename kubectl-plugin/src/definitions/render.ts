import { Option } from 'commander';
import type { CommandDefinition } from '../cli/command.js';
import { optionalClusterOptions, type OptionalClusterOptions } from './cluster-options.js';
import {
  inputOptions,
  policyOption,
  type ManifestOptions,
  type ObjectFormat,
  objectFormats,
  outputOption,
  pathsArgument,
  targetOptions,
} from './options.js';

export interface RenderOptions extends ManifestOptions, OptionalClusterOptions {
  readonly output: ObjectFormat;
  readonly pool?: string;
}

export const render: CommandDefinition = {
  name: 'render',
  summary: "Print each pool's workload",
  description:
    'Print what the controller would create, with NodePools from the input or from --nodepools. Input with errors is refused.',
  argument: pathsArgument(),
  options: [
    ...inputOptions(),
    policyOption(),
    new Option('--pool <name>', 'print only what this pool gets'),
    outputOption(objectFormats),
    ...targetOptions(),
    ...optionalClusterOptions(),
  ],
  examples: {
    'See what one pool gets': 'render -f set.yaml --nodepools pools.yaml --pool hamburg',
    "Ask the API server for its verdict on every pool's workload":
      'kubectl yurt render -f manifests | kubectl create --dry-run=server -f -',
  },
};
