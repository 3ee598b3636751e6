import { Argument, Option } from 'commander';
import type { CommandDefinition } from '../cli/command.js';
import { clusterOptions, type ClusterOptions, clusterTargetOptions } from './cluster-options.js';
import { outputOption, type TargetOptions } from './options.js';

export interface StatusOptions extends ClusterOptions, TargetOptions {
  readonly allNamespaces?: boolean;
  readonly watch?: boolean;
  readonly output: 'text' | 'json';
}

export const status: CommandDefinition = {
  name: 'status',
  summary: 'Show the health of each pool',
  description:
    'Show each resource with its pools and their workloads: what is ready, at which revision, and why anything is stuck.',
  argument: new Argument('[kind/name...]', 'a kind, or one resource (default: all that run pods)'),
  options: [
    new Option('-A, --all-namespaces', 'look in every namespace'),
    new Option('-w, --watch', 'keep running, and print each resource again when it changes'),
    outputOption(['text', 'json']),
    ...clusterOptions(),
    ...clusterTargetOptions(),
  ],
  examples: {
    'See everything in the cluster': 'status -A',
    'Follow one rollout': 'status yurtappset/web --watch',
  },
};
