import { Argument, Option } from 'commander';
import type { CommandDefinition } from '../cli/command.js';
import { clusterOptions, type ClusterOptions, clusterTargetOptions } from './cluster-options.js';
import { outputOption, type TargetOptions } from './options.js';

export interface StatusOptions extends ClusterOptions, TargetOptions {
  readonly allNamespaces?: boolean;
  readonly watch?: boolean;
  readonly pool?: string;
  readonly problems?: boolean;
  readonly output: 'text' | 'wide' | 'json';
}

export const status: CommandDefinition = {
  name: 'status',
  summary: 'Show the health of each pool',
  description:
    'Show each resource with its pools and their workloads: what is ready or offline, what each pool runs, why anything is stuck, and what was edited by hand. Past 20 pools, alike ones are grouped; -o wide lists each with its images.',
  argument: new Argument('[kind/name...]', 'a kind, or one resource (default: all that run pods)'),
  options: [
    new Option('-A, --all-namespaces', 'look in every namespace'),
    new Option(
      '--pool <name>',
      'show all that this pool runs, in every namespace unless you give -n',
    ),
    new Option('--problems', 'show only what is not well'),
    new Option('-w, --watch', 'keep running, and print each resource again when it changes'),
    outputOption(['text', 'wide', 'json']),
    ...clusterOptions(),
    ...clusterTargetOptions(),
  ],
  examples: {
    'See everything in the cluster': 'status -A',
    'Find what needs attention': 'status -A --problems',
    'See all that one site runs': 'status --pool lyon',
    'Follow one rollout': 'status yurtappset/web --watch',
  },
};
