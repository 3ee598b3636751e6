import { Argument, InvalidArgumentError, Option } from 'commander';
import type { CommandDefinition } from '../cli/command.js';
import { clusterOptions, type ClusterOptions, durationOption } from './cluster-options.js';

export interface LogsOptions extends ClusterOptions {
  readonly pool?: string;
  readonly container?: string;
  readonly follow?: boolean;
  readonly previous?: boolean;
  readonly timestamps?: boolean;
  /** As in kubectl, -1 means all lines. */
  readonly tail?: number;
  /** In milliseconds. */
  readonly since?: number;
}

export const logs: CommandDefinition = {
  name: 'logs',
  summary: "Print the logs of a pool's pods",
  description:
    'Print the logs of the pods that a resource has in one pool. If there are several, each line starts with its pod and container.',
  argument: new Argument('<kind/name...>', 'a set, a daemon or a PlatformAdmin'),
  options: [
    new Option('--pool <name>', 'the pool; needed if the resource has several'),
    new Option('-c, --container <name>', "the container (default: each pod's first)"),
    new Option(
      '-f, --follow',
      'keep running, and print new lines as they come, from later pods too',
    ),
    new Option('-p, --previous', "print the log of the container's previous run"),
    new Option('--tail <lines>', "only each pod's last lines (default: all)").argParser(parseTail),
    durationOption('--since <duration>', 'only lines newer than this, such as 10m'),
    new Option('--timestamps', 'start each line with its time'),
    ...clusterOptions(),
  ],
  examples: {
    "Follow one site's log": 'logs yurtappset/web --pool lyon -f --tail 20',
    'See why a container crashed': 'logs yurtappset/web --pool lyon -c app --previous',
  },
};

function parseTail(typed: string): number {
  if (/^(-1|\d{1,15})$/.test(typed)) return Number(typed);
  throw new InvalidArgumentError('Write a number of lines, or -1 for all.');
}
