import { InvalidArgumentError, Option } from 'commander';
import { pathOption } from './options.js';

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
