import { Option } from 'commander';
import type { CommandDefinition } from '../cli/command.js';
import { optionalClusterOptions, type OptionalClusterOptions } from './cluster-options.js';
import {
  inputOptions,
  policyOption,
  type ManifestOptions,
  outputOption,
  pathsArgument,
  targetOptions,
} from './options.js';

const reportFormats = ['text', 'json', 'sarif', 'github', 'junit'] as const;
export type ReportFormat = (typeof reportFormats)[number];

export interface ValidateOptions extends ManifestOptions, OptionalClusterOptions {
  readonly output: ReportFormat;
  readonly fix?: boolean;
  readonly strict?: boolean;
  readonly showInfo?: boolean;
}

export const validate: CommandDefinition = {
  name: 'validate',
  summary: 'Check manifests, and repair them',
  description:
    "Check OpenYurt resources, and each pool's workload, as the cluster would. Exits with 1 if there are errors, and with 2 if input cannot be read.",
  argument: pathsArgument(),
  options: [
    ...inputOptions(),
    policyOption(),
    new Option('--fix', 'repair files in place; for stdin, print the repaired text'),
    new Option('--strict', 'exit with 1 on warnings too'),
    new Option('--show-info', 'show advice too (json and sarif always do)'),
    outputOption(reportFormats),
    ...targetOptions(),
    ...optionalClusterOptions(),
  ],
  examples: {
    'Check one file': 'validate -f set.yaml',
    'Check a tree for OpenYurt 1.6, and repair what has only one repair':
      'validate -R manifests --openyurt-version 1.6 --fix',
    'Check an overlay, with findings in its bases and patches': 'validate -k overlays/production',
    'Check what Helm would install': 'helm template ./chart | kubectl yurt validate -f -',
    'Annotate a pull request, and fail on warnings': 'validate -R . --strict -o github',
  },
};
