import { Option } from 'commander';
import type { CommandDefinition } from '../cli/command.js';
import { inputOptions, pathsArgument, runtimeOption, targetOptions } from './options.js';

export const migrate: CommandDefinition = {
  name: 'migrate',
  summary: 'Rewrite manifests for another OpenYurt release',
  description:
    'Rewrite each resource in the kind and version that a release runs, keeping comments and all else in the files. Each pool is rendered before and after, and stderr says what differs, what restarts and what to delete by hand. What cannot be migrated is left as it was. --openyurt-version names the release that runs the input now.',
  argument: pathsArgument(),
  options: [
    runtimeOption('--to', 'the release to write for').makeOptionMandatory(),
    new Option('--write', 'replace the files, instead of printing the result'),
    new Option(
      '--allow-data-loss',
      'also write what would lose a setting or get new volume claims',
    ),
    // -k is taken only to say why it is refused.
    ...inputOptions().map((option) => option.hideHelp(option.short === '-k')),
    ...targetOptions(),
  ],
  examples: {
    'See what a file becomes': 'migrate --to 1.7 -f set.yaml',
    'Rewrite a repository that 1.4 runs':
      'migrate --to 1.7 --openyurt-version 1.4 --write -R manifests',
    "Take a daemon with its overrider, and keep the tolerations of its pools' taints":
      'migrate --to 1.7 daemon.yaml overrider.yaml --nodepools pools.yaml',
  },
};
