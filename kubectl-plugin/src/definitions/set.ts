import { Argument, Option } from 'commander';
import type { CommandDefinition, CommandGroup } from '../cli/command.js';
import {
  clusterOptions,
  type ClusterOptions,
  type DryRunMode,
  dryRunOption,
} from './cluster-options.js';
import {
  listOption,
  type ManifestOptions,
  nodePoolsOption,
  pathOption,
  repeatable,
  selectorOption,
  targetOptions,
} from './options.js';

export interface SetOptions extends ManifestOptions, ClusterOptions {
  readonly pool?: readonly string[];
  readonly selector?: string;
  readonly dryRun?: DryRunMode;
  readonly allowRemoval?: boolean;
}

function setOptions(): Option[] {
  const inFiles = 'a file or folder to edit in place, or - to filter stdin; repeatable';
  const targets = {
    openyurt: "auto, or the cluster's",
    kubernetes: "the newest, or the cluster's",
  };
  return [
    repeatable(pathOption('-f, --filename <path>', inFiles)),
    new Option('-R, --recursive', 'read subfolders too'),
    listOption('--pool <names>', 'only these pools, with commas between them').conflicts(
      'selector',
    ),
    selectorOption('only the pools with these labels, now and later'),
    nodePoolsOption(),
    dryRunOption(),
    ...clusterOptions(),
    ...targetOptions(targets),
  ];
}

const how =
  'With -f it edits files in place, and keeps their comments and layout. With KIND/NAME alone it edits the cluster. It reuses a tweak that fits, removes those that become needless, and says which pools restart.';

export const image: CommandDefinition = {
  name: 'image',
  summary: "Change a container's image in some or all pools",
  description: `Change the image of a set's container, or of all its containers with *=IMAGE. ${how}`,
  argument: new Argument('<container=image...>', 'the new images, after KIND/NAME if it is needed'),
  options: setOptions(),
  examples: {
    'Try a version in one shop': 'set image -f till.yaml till=till:2.1 --pool lyon',
    'Give it to all, on the cluster': 'set image yurtappset/till till=till:2.1',
  },
};

export const replicas: CommandDefinition = {
  name: 'replicas',
  summary: 'Change the number of pods in some or all pools',
  description: `Change how many pods a set runs in each pool. ${how}`,
  argument: new Argument('<count...>', 'the number of pods, after KIND/NAME if it is needed'),
  options: [
    ...setOptions(),
    new Option('--allow-removal', 'on the cluster: confirm the removal of volume claims'),
  ],
  examples: {
    'Give large shops more pods': 'set replicas -f till.yaml 3 --selector size=large',
    'Stop one shop, on the cluster': 'set replicas yurtappset/till 0 --pool lyon',
  },
};

export const set: Omit<CommandGroup, 'commands'> = {
  name: 'set',
  summary: "Change a set's image or replicas, in its file or on the cluster",
  description: `Change a set for some or all of its pools. ${how}`,
  examples: { ...image.examples, ...replicas.examples },
};
