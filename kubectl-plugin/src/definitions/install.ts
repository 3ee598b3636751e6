import { Option } from 'commander';
import type { CommandDefinition } from '../cli/command.js';
import {
  type ClusterOptions,
  clusterOptions,
  type DryRunMode,
  dryRunOption,
} from './cluster-options.js';
import {
  fileOptions,
  type InputOptions,
  type ObjectFormat,
  objectFormats,
  pathOption,
  pathsArgument,
} from './options.js';

export interface InstallOptions extends ClusterOptions, InputOptions {
  readonly upgrade?: boolean;
  /** False with `--no-conversion`. */
  readonly conversion: boolean;
  readonly backup?: string;
  readonly allowDataLoss?: boolean;
  readonly dryRun?: DryRunMode;
  readonly output?: ObjectFormat;
}

export const install: CommandDefinition = {
  name: 'install',
  summary: 'Create CRDs, or upgrade them without losing stored objects',
  description:
    "Create the embedded controller's CRDs, or with -f those of an OpenYurt release. Existing CRDs are left alone unless --upgrade is given, which backs up their objects to a file and converts them in place. An interrupted upgrade resumes when it is run again.",
  argument: pathsArgument(),
  options: [
    new Option('--upgrade', 'also replace existing CRDs, and convert their objects'),
    ...fileOptions(),
    pathOption('--backup <file>', 'where --upgrade backs up (default: yurt-backup-TIME.json)'),
    new Option('--no-conversion', 'remove our webhooks, and serve one version of each of our CRDs'),
    new Option('--allow-data-loss', 'upgrade even if the new CRDs cannot hold all stored data'),
    dryRunOption(),
    new Option('-o, --output <format>', 'print the CRDs').choices(objectFormats),
    ...clusterOptions(),
  ],
  examples: {
    "Create the embedded controller's CRDs": 'install',
    'Print them, with no cluster': 'install --dry-run -o yaml',
    "Upgrade to an OpenYurt release's CRDs, which Helm never does":
      'install --upgrade -f charts/yurt-manager/crds',
    'Recover from a conversion webhook that is gone': 'install --no-conversion',
  },
};
