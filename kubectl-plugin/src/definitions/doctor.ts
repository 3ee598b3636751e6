import type { CommandDefinition } from '../cli/command.js';
import { type ClusterOptions, clusterOptions, clusterTargetOptions } from './cluster-options.js';
import { outputOption, runtimeOption, type TargetOptions } from './options.js';

export interface DoctorOptions extends ClusterOptions, TargetOptions {
  readonly upgradeTo?: string;
  readonly output: 'text' | 'json';
}

export const doctor: CommandDefinition = {
  name: 'doctor',
  summary: "Find what is wrong with a cluster's OpenYurt installation",
  description:
    'Check the CRDs, webhooks, controllers, nodes and stored objects, in all namespaces. Each problem comes with the command that repairs it. Nothing is written. It exits with 0 only if it could check everything and found no problem.',
  options: [
    runtimeOption('--upgrade-to', 'also list what moving to this release would break'),
    outputOption(['text', 'json']),
    ...clusterOptions(),
    ...clusterTargetOptions(),
  ],
  examples: {
    'Check the installation': 'doctor',
    'See what an upgrade would break': 'doctor --upgrade-to 1.7',
  },
};
