import { Option } from 'commander';
import type { CommandDefinition } from '../cli/command.js';
import { type ClusterOptions, clusterOptions, durationOption } from './cluster-options.js';
import { catalogueOption, repeatable } from './options.js';

const logLevels = ['debug', 'info', 'warn', 'error'] as const;

export interface RunControllerOptions extends ClusterOptions {
  readonly controllers?: readonly string[];
  readonly workingNamespace?: string;
  readonly leaderElect: 'true' | 'false';
  /** In milliseconds. */
  readonly leaderElectLeaseDuration?: number;
  readonly healthProbeAddr?: string;
  readonly metricsAddr?: string;
  readonly webhookUrl?: string;
  readonly webhookService?: string;
  readonly webhookAddr?: string;
  readonly webhookFailurePolicy?: 'Ignore' | 'Fail';
  readonly edgexCatalogue?: string;
  readonly logLevel: (typeof logLevels)[number];
}

function addressOption(flag: string, paths: string, port: number): Option {
  return new Option(
    `${flag} <address>`,
    `where to serve ${paths}, or 0 (default: 127.0.0.1:${port}; in a cluster, :${port})`,
  );
}

export const runController: CommandDefinition = {
  name: 'run-controller',
  summary: 'Run the controllers',
  description:
    'Run the controllers, in all namespaces, until interrupted. One whose CRD is missing waits for it while the others run.',
  options: [
    repeatable(
      new Option(
        '--controllers <list>',
        'NAME to run one, -NAME not to, * for the rest (default: *)',
      ),
    ),
    new Option(
      '--working-namespace <name>',
      "where to write the Lease; copies in all namespaces elect one leader (default: -n, else the pod's namespace, else kube-system)",
    ),
    new Option('--leader-elect [boolean]', 'run only while holding the Lease')
      .choices(['true', 'false'])
      .default('true')
      .preset('true'),
    durationOption(
      '--leader-elect-lease-duration <duration>',
      'how long to wait for a silent leader (default: 15s)',
    ),
    addressOption('--health-probe-addr', '/healthz and /readyz', 10272),
    addressOption('--metrics-addr', '/metrics', 10271),
    new Option(
      '--webhook-url <url>',
      'serve webhooks, which the API server reaches at https://HOST:PORT',
    ),
    new Option(
      '--webhook-service <name>',
      'serve webhooks, behind port 443 of this Service in the working namespace',
    ),
    new Option(
      '--webhook-addr <address>',
      "where the webhooks listen (default: the URL's; for a Service, port 10273)",
    ),
    new Option(
      '--webhook-failure-policy <policy>',
      'what becomes of a write that cannot be checked (default: Ignore)',
    ).choices(['Ignore', 'Fail']),
    catalogueOption(),
    new Option('--log-level <level>', 'the least that is logged')
      .choices(logLevels)
      .default('info'),
    ...clusterOptions(),
  ],
  examples: {
    'Run every controller against the current context': 'run-controller',
    'Also serve webhooks to a local API server':
      'run-controller --webhook-url https://127.0.0.1:10273',
    'Leave one out': "run-controller --controllers='-platformadmin,*'",
    "Run YurtAppDaemons beside OpenYurt 1.7's manager":
      'run-controller --controllers yurtappdaemon',
  },
};
