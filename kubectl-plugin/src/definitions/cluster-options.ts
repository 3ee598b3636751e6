import { type ConnectionOptions, connectionOptions } from '@yurt-toolkit/cluster/connection';
import { parseDuration, UserError } from '@yurt-toolkit/core/model';
import { InvalidArgumentError, Option } from 'commander';
import {
  inputOptions,
  policyOption,
  type ManifestOptions,
  pathOption,
  repeatable,
  targetOptions,
} from './options.js';

export interface ClusterOptions extends ConnectionOptions {
  readonly namespace?: string;
  /** In milliseconds. */
  readonly requestTimeout?: number;
}

/** For a command that works offline unless asked. */
export interface OptionalClusterOptions extends ClusterOptions {
  readonly cluster?: boolean;
}

const dryRunModes = ['none', 'client', 'server'] as const;
export type DryRunMode = (typeof dryRunModes)[number];

/** What kubectl adds to each line of output, for each value of `--dry-run`. */
export const dryRunSuffixes = { none: '', client: ' (dry run)', server: ' (server dry run)' };

const validationModes = ['strict', 'warn', 'ignore'] as const;
type ValidationMode = (typeof validationModes)[number];

/** For a command that sends manifests to a cluster. */
export interface SubmitOptions extends ClusterOptions, ManifestOptions {
  readonly validate: ValidationMode;
  readonly forceConflicts?: boolean;
  readonly restore?: boolean;
}

/** kubectl's flags for choosing a cluster. Its `--cluster NAME` would clash with our `--cluster`. */
export function clusterOptions(): Option[] {
  const connection = [
    pathOption('--kubeconfig <file>', 'the kubeconfig (default: KUBECONFIG, else ~/.kube/config)'),
    new Option('--context <name>', 'the context of the kubeconfig to use'),
    new Option('--user <name>', 'the user of the kubeconfig to use'),
    new Option('-s, --server <url>', "the API server's address"),
    pathOption('--certificate-authority <file>', "the authority of the server's certificate"),
    new Option('--tls-server-name <name>', "the name to expect in the server's certificate"),
    new Option('--insecure-skip-tls-verify', "do not check the server's certificate"),
    new Option('--token <token>', 'the bearer token to sign in with'),
    new Option('--as <user>', 'the user to impersonate'),
    repeatable(new Option('--as-group <group>', 'a group to impersonate; repeat it for more')),
    new Option('--as-uid <uid>', 'the UID to impersonate'),
    durationOption('--request-timeout <duration>', 'limit for each request, or 0 (default: 60s)'),
  ];
  return [
    new Option('-n, --namespace <name>', "the namespace (default: the context's)"),
    ...connection.map((option) => option.helpGroup('Connection, as in kubectl:')),
  ];
}

/** Whoever chooses a cluster for an offline run would take its result for that cluster's. */
export function refuseConnectionFlags(options: ClusterOptions, advice: string): void {
  const [name] = Object.entries(connectionOptions(options)).find(([, value]) => value) ?? [];
  if (name === undefined) return;
  const flag = name.replaceAll(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  throw new UserError(`--${flag} has no effect offline. ${advice}`);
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
  const description = 'write nothing; "server" has the API server judge each object';
  return new Option('--dry-run [where]', description).choices(dryRunModes).preset('client');
}

export function submitOptions(target = clusterTargetOptions()): Option[] {
  const description = 'refuse input with errors, report them, or skip the check';
  const validate = new Option('--validate [mode]', description)
    .choices(validationModes)
    .argParser(parseValidationMode)
    .default('strict')
    .preset('strict');
  return [
    ...inputOptions(),
    policyOption(),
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
  return new Option(flags, description).argParser(readDuration);
}

const longestTimer = 2 ** 31 - 1;

function readDuration(typed: string): number {
  const duration = parseDuration(/^\d+$/.test(typed) ? `${typed}s` : typed);
  if (duration === undefined) {
    throw new InvalidArgumentError('Write a duration such as 30s, 5m or 1h30m.');
  }
  return Math.min(duration, longestTimer);
}
