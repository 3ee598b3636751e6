import { InvalidArgumentError, Option } from 'commander';
import {
  inputOptions,
  type InputOptions,
  pathOption,
  targetOptions,
  type TargetOptions,
} from './options.js';

export interface ClusterOptions {
  readonly kubeconfig?: string;
  readonly context?: string;
  readonly namespace?: string;
  readonly as?: string;
  /** In milliseconds. */
  readonly requestTimeout?: number;
}

/** For a command that works offline unless asked. */
export interface OptionalClusterOptions extends ClusterOptions {
  readonly cluster?: boolean;
}

const dryRunModes = ['none', 'client', 'server'] as const;
export type DryRunMode = (typeof dryRunModes)[number];

const validationModes = ['strict', 'warn', 'ignore'] as const;
type ValidationMode = (typeof validationModes)[number];

/** For a command that sends manifests to a cluster. */
export interface SubmitOptions extends ClusterOptions, InputOptions, TargetOptions {
  readonly validate: ValidationMode;
  readonly forceConflicts?: boolean;
  readonly restore?: boolean;
}

/** kubectl's flags for choosing a cluster. */
export function clusterOptions(): Option[] {
  return [
    pathOption('--kubeconfig <file>', 'the kubeconfig (default: KUBECONFIG, else ~/.kube/config)'),
    new Option('--context <name>', 'the context of the kubeconfig to use'),
    new Option('-n, --namespace <name>', "the namespace (default: the context's)"),
    new Option('--as <user>', 'the user to impersonate'),
    durationOption('--request-timeout <duration>', 'limit for each request, or 0 (default: 60s)'),
  ];
}

export function optionalClusterOptions(): Option[] {
  const description = "use the cluster's release, NodePools and stored objects";
  return [new Option('--cluster', description), ...clusterOptions()];
}

export function clusterTargetOptions(): Option[] {
  return targetOptions({ openyurt: "the cluster's", kubernetes: "the cluster's" });
}

/** As in kubectl, the flag alone means `client`. */
export function dryRunOption(): Option {
  return new Option(
    '--dry-run [where]',
    'write nothing; "server" has the API server judge each object',
  )
    .choices(dryRunModes)
    .preset('client');
}

export function submitOptions(target = clusterTargetOptions()): Option[] {
  const validate = new Option(
    '--validate [mode]',
    'refuse input with errors, report them, or skip the check',
  )
    .choices(validationModes)
    .argParser(parseValidationMode)
    .default('strict')
    .preset('strict');
  return [
    ...inputOptions(),
    validate,
    new Option('--force-conflicts', 'take fields that another manager has set'),
    new Option('--restore', 'take exported objects even if they have changed on the cluster since'),
    // Scripts that were written for kubectl pass it.
    new Option('--server-side').hideHelp(),
    ...clusterOptions(),
    ...target,
  ];
}

/** kubectl also takes `true` and `false`. */
function parseValidationMode(typed: string): ValidationMode {
  const word = typed.replace(/^true$/, 'strict').replace(/^false$/, 'ignore');
  const mode = validationModes.find((known) => known === word);
  if (mode === undefined) throw new InvalidArgumentError('Use strict, warn or ignore.');
  return mode;
}

/** Its value is in milliseconds. */
export function durationOption(flags: string, description: string): Option {
  return new Option(flags, description).argParser(parseDuration);
}

const unitMilliseconds: Readonly<Record<string, number>> = { ms: 1, s: 1e3, m: 60e3, h: 3600e3 };
const durationPart = /(\d+(?:\.\d+)?)(ms|s|m|h)/g;
const longestTimer = 2 ** 31 - 1;

function parseDuration(typed: string): number {
  const text = /^\d+$/.test(typed) ? `${typed}s` : typed;
  if (text === '' || text.replaceAll(durationPart, '') !== '') {
    throw new InvalidArgumentError('Write a duration such as 30s, 5m or 1h30m.');
  }
  let total = 0;
  for (const [, amount, unit = ''] of text.matchAll(durationPart)) {
    total += Number(amount) * (unitMilliseconds[unit] ?? 0);
  }
  return Math.min(Math.ceil(total), longestTimer);
}
