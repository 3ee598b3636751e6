import { Argument, Option } from 'commander';
import type { CommandDefinition, CommandGroup } from '../cli/command.js';
import { dryRunOption } from './cluster-options.js';
import {
  listOption,
  nodePoolsOption,
  type ObjectFormat,
  objectFormats,
  outputOption,
  pathOption,
  repeatable,
  selectorOption,
  targetOptions,
  type TargetOptions,
} from './options.js';

export interface CreateOptions extends TargetOptions {
  readonly output: ObjectFormat;
}

export interface CreatePoolOptions extends CreateOptions {
  readonly fromCsv?: string;
  readonly type: 'Edge' | 'Cloud';
  readonly labels?: readonly string[];
  readonly annotations?: readonly string[];
}

export interface CreateSetOptions extends CreateOptions {
  readonly image?: string;
  readonly replicas?: string;
  readonly port?: string;
  readonly from?: readonly string[];
  readonly recursive?: boolean;
  readonly pools?: readonly string[];
  readonly selector?: string;
  readonly nodepools?: readonly string[];
  readonly namespace?: string;
}

function printOptions(): Option[] {
  // Fingers that know "kubectl create" add it.
  return [outputOption(objectFormats), dryRunOption().hideHelp(), ...targetOptions()];
}

function poolOptions(): Option[] {
  return [
    new Option('--type <type>', 'where the nodes are').choices(['Edge', 'Cloud']).default('Edge'),
    listOption('-l, --labels <key=value,...>', 'labels that sets can select by'),
    repeatable(new Option('--annotations <key=value>', 'an annotation; repeatable')),
    ...printOptions(),
  ];
}

export const nodePool: CommandDefinition = {
  name: 'nodepool',
  summary: 'Print one NodePool',
  description: 'Print a NodePool in the version that the target release runs.',
  argument: new Argument('<name>', "the pool's name"),
  options: poolOptions(),
  examples: { 'Open one shop': 'create nodepool lyon --labels site=shop,size=large' },
};

export const nodePools: CommandDefinition = {
  name: 'nodepools',
  summary: 'Print a NodePool for each row of a CSV file',
  description:
    'Print a NodePool for each row. The column "name" names it. The others become labels, or annotations where a value cannot be a label.',
  options: [
    pathOption('--from-csv <file>', 'the list of sites, or - for stdin').makeOptionMandatory(),
    ...poolOptions(),
  ],
  examples: { 'Open every shop of a list': 'create nodepools --from-csv shops.csv > pools.yaml' },
};

export const appSet: CommandDefinition = {
  name: 'yurtappset',
  summary: 'Print a YurtAppSet for an image, or for ordinary workloads',
  description:
    'Print a YurtAppSet that runs an image, or a Deployment or StatefulSet with its comments. Of several near-copies, one for each site, it makes one template and the fewest tweaks that it can find, and proves that each pool renders as its original.',
  argument: new Argument('<name>', "the set's name"),
  options: [
    new Option('--image <image>', 'the image to run').conflicts('from'),
    new Option('--replicas <count>', 'with --image: pods in each pool (default: 1)').conflicts(
      'from',
    ),
    new Option('--port <port>', 'with --image: the port that it listens on').conflicts('from'),
    pathOption('--from <paths...>', 'files or folders with the workloads, or - for stdin'),
    new Option('-R, --recursive', 'read subfolders too'),
    listOption('--pools <names>', 'the pools to run in, with commas between them'),
    selectorOption('the labels of the pools to run in'),
    nodePoolsOption(),
    new Option('-n, --namespace <name>', "the set's namespace"),
    ...printOptions(),
  ],
  examples: {
    'Run an image in two pools': 'create yurtappset web --image nginx:1.28 --pools lyon,porto',
    'Run a Deployment in every shop':
      'create yurtappset till --from till.yaml --selector site=shop',
    "Make one set of each site's own copy": 'create yurtappset till --from sites/*.yaml',
  },
};

export const create: Omit<CommandGroup, 'commands'> = {
  name: 'create',
  summary: 'Print new NodePools or a new YurtAppSet',
  description: 'Print new manifests for the target release. Nothing is sent to a cluster.',
  examples: { ...nodePools.examples, ...appSet.examples },
};
