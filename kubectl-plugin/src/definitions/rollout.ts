import { Argument, InvalidArgumentError, Option } from 'commander';
import type { CommandDefinition, CommandGroup } from '../cli/command.js';
import { completedBy } from '../cli/completer.js';
import {
  type ClusterOptions,
  clusterOptions,
  clusterTargetOptions,
  type DryRunMode,
  dryRunOption,
  durationOption,
  type OptionalClusterOptions,
  optionalClusterOptions,
} from './cluster-options.js';
import {
  fileOptions,
  inputOptions,
  type ManifestOptions,
  outputOption,
  targetOptions,
} from './options.js';

export interface RolloutOptions extends ClusterOptions, ManifestOptions {
  readonly output: 'text' | 'json';
}

export interface RolloutWriteOptions extends RolloutOptions {
  readonly dryRun?: DryRunMode;
}

export type RolloutPlanOptions = RolloutOptions & OptionalClusterOptions;

export interface RolloutStatusOptions extends RolloutOptions {
  readonly watch: 'true' | 'false';
  /** In milliseconds, and 0 for no limit. */
  readonly timeout?: number;
}

export interface HistoryOptions extends RolloutOptions {
  readonly revision?: number;
}

export interface UndoOptions extends RolloutWriteOptions {
  readonly toRevision?: number;
  readonly allowRemoval?: boolean;
}

export interface RestartOptions extends RolloutWriteOptions {
  readonly pool?: string;
}

function subjectsArgument(description = 'sets or daemons, such as yurtappset/web'): Argument {
  return completedBy(new Argument('[kind/name...]', description), async (typed, options) =>
    (await import('../completion/rollouts.js')).rolloutSubjects(typed, options),
  );
}

function revisionOption(flags: string, description: string): Option {
  return new Option(flags, description).argParser((typed) => {
    if (/^\d+$/.test(typed)) return Number(typed);
    throw new InvalidArgumentError('Write a number from "kubectl yurt rollout history".');
  });
}

/** For a command that acts on resources of a cluster. */
function onCluster(...own: Option[]): Pick<CommandDefinition, 'argument' | 'options'> {
  const shared = [...fileOptions(), outputOption(['text', 'json']), ...clusterOptions()];
  return { argument: subjectsArgument(), options: [...own, ...shared, ...clusterTargetOptions()] };
}

export const group: Omit<CommandGroup, 'commands'> = {
  name: 'rollout',
  summary: 'Follow, steer and take back a change',
  description:
    'Manage how a change of a YurtAppSet or YurtAppDaemon reaches its pools. With a RolloutPlan and the embedded controller, it goes stage by stage. status, history, undo and restart also work without a plan.',
  examples: {
    'See which pools go in which stage': 'rollout plan -f manifests',
    'Follow a change': 'rollout status yurtappset/web',
    'Take it back': 'rollout undo yurtappset/web',
  },
};

export const plan: CommandDefinition = {
  name: 'plan',
  summary: 'Show which pools go in which stage',
  description:
    'Show the way that a change of every pool would take: the stages, their pools, how many update at a time, and the least time that it takes. It reads files, or with KIND/NAME the cluster.',
  argument: subjectsArgument('sets or daemons on the cluster, or files and folders as with -f'),
  options: [
    ...inputOptions(),
    outputOption(['text', 'json']),
    ...targetOptions(),
    ...optionalClusterOptions(),
  ],
  examples: {
    'From files': 'rollout plan -f set.yaml -f plan.yaml --nodepools pools.yaml',
    "Try an edited plan on the cluster's pools": 'rollout plan -f set.yaml -f plan.yaml --cluster',
    'From the cluster': 'rollout plan yurtappset/web',
  },
};

export const status: CommandDefinition = {
  name: 'status',
  summary: 'Follow a rollout until it ends',
  description:
    'Follow a rollout, stage by stage. It exits with 0 when every pool that can be reached is done, and with 1 as soon as the rollout stalls.',
  ...onCluster(
    new Option('-w, --watch [bool]', 'follow it; with --watch=false, show it once')
      .choices(['true', 'false'])
      .default('true')
      .preset('true'),
    durationOption('--timeout <duration>', 'how long to follow it (default: no limit)'),
  ),
  examples: {
    'Follow a change': 'rollout status yurtappset/web',
    'Ask once, from a script': 'rollout status yurtappset/web --watch=false -o json',
  },
};

export const pause: CommandDefinition = {
  name: 'pause',
  summary: 'Let no further pool start',
  description:
    'Let no further pool start, in this rollout or a later one, until it is resumed. Pools that are updating go on.',
  ...onCluster(dryRunOption()),
  examples: { 'Hold a rollout': 'rollout pause yurtappset/web' },
};

export const resume: CommandDefinition = {
  name: 'resume',
  summary: 'Go on after a pause, or try again after a halt',
  description:
    'Go on with a paused rollout. One that has failed or was aborted begins again at its first stage.',
  ...onCluster(dryRunOption()),
  examples: { 'Go on': 'rollout resume yurtappset/web' },
};

export const approve: CommandDefinition = {
  name: 'approve',
  summary: 'Release the stage that waits',
  description:
    'Release the stage that waits for approval, or that waits for pools which are offline. It counts for this stage of this change only.',
  ...onCluster(dryRunOption()),
  examples: { 'Let the next stage start': 'rollout approve yurtappset/web' },
};

export const abort: CommandDefinition = {
  name: 'abort',
  summary: 'Return the updated pools, and leave the spec alone',
  description:
    'Stop the rollout that is under way, and return its updated pools to the last completed revision. The spec stays as it is, so Flux and Argo CD see no drift.',
  ...onCluster(dryRunOption()),
  examples: { 'Take a canary back': 'rollout abort yurtappset/web' },
};

export const history: CommandDefinition = {
  name: 'history',
  summary: 'List the revisions',
  description: 'List the revisions, what changed in each, and how many pools run each.',
  ...onCluster(revisionOption('--revision <number>', 'show the template and pools of this one')),
  examples: {
    'List the revisions': 'rollout history yurtappset/web',
    'Look at one': 'rollout history yurtappset/web --revision 3',
  },
};

export const undo: CommandDefinition = {
  name: 'undo',
  summary: 'Restore an earlier revision',
  description:
    'Write an earlier template and its tweaks back into the spec, replicas included. The choice of pools stays as it is.',
  ...onCluster(
    revisionOption('--to-revision <number>', 'default: the last completed, or else the previous'),
    new Option('--allow-removal', 'confirm that volume claims may be deleted'),
    dryRunOption(),
  ),
  examples: {
    'Take the last change back': 'rollout undo yurtappset/web',
    'See what an older revision would do': 'rollout undo yurtappset/web --to-revision 3 --dry-run',
  },
};

export const restart: CommandDefinition = {
  name: 'restart',
  summary: 'Restart the pods',
  description: 'Restart the pods: stage by stage if there is a plan, and otherwise all at once.',
  ...onCluster(new Option('--pool <name>', 'restart this pool only, at once'), dryRunOption()),
  examples: {
    'Pick up a changed ConfigMap': 'rollout restart yurtappset/web',
    'Restart one site': 'rollout restart yurtappset/web --pool lyon',
  },
};
