import { Option } from 'commander';
import type { CommandDefinition } from '../cli/command.js';
import {
  type DryRunMode,
  dryRunOption,
  durationOption,
  submitOptions,
  type SubmitOptions,
} from './cluster-options.js';
import { pathsArgument } from './options.js';

export interface ApplyOptions extends SubmitOptions {
  readonly dryRun?: DryRunMode;
  readonly allowRemoval?: boolean;
  readonly wait?: boolean;
  /** In milliseconds. */
  readonly timeout: number;
}

export const apply: CommandDefinition = {
  name: 'apply',
  summary: 'Check manifests against a cluster, then apply them',
  description:
    "Check all input against the cluster's release, NodePools and stored objects, and write nothing if there is an error. Then apply objects of any kind server-side, in dependency order.",
  argument: pathsArgument(),
  options: [
    dryRunOption(),
    new Option('--allow-removal', 'confirm the removal of many workloads, or of volume claims'),
    new Option('--wait', "wait until every pool's workload is ready"),
    durationOption('--timeout <duration>', 'limit for --wait, or 0').default(300_000, '5m'),
    ...submitOptions(),
  ],
  examples: {
    'Apply a folder, and follow the rollout in each pool': 'apply -R -f manifests --wait',
    "Hear the API server's verdict without writing": 'apply -f set.yaml --dry-run=server',
    'Close some sites for good': 'apply -f pools.yaml --allow-removal',
    'Take back a field that "kubectl edit" changed': 'apply -f set.yaml --force-conflicts',
    'Go back to an earlier export': 'apply -f export.yaml --restore --force-conflicts',
  },
};
