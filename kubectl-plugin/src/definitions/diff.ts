import type { CommandDefinition } from '../frame/command.js';
import { submitOptions, type SubmitOptions } from './cluster-options.js';
import { pathsArgument } from './options.js';

export type DiffOptions = SubmitOptions;

export const diff: CommandDefinition = {
  name: 'diff',
  summary: 'Show what would change, and which pools would restart',
  description:
    "Show what apply would change in each object and in each pool's workload. Exits with 0 if nothing would change, with 1 if something would, and with 2 on any error.",
  argument: pathsArgument(),
  options: submitOptions(),
  examples: {
    'See which pools an edit would restart': 'diff -f set.yaml',
    'See which sets a change of NodePool would affect': 'diff -f pools.yaml --context production',
  },
  load: () => import('../commands/diff.js'),
};
