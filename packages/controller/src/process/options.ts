import type { ConnectionOptions } from '@yurt-toolkit/cluster/connection';
import type { Logger } from '../runtime/logger.js';
import type { ControllerStatus } from '../runtime/status.js';

export interface ControllerOptions extends ConnectionOptions {
  readonly requestTimeoutMilliseconds?: number | undefined;
  /** As for `--controllers`, such as `'-platformadmin,*'`. All by default. */
  readonly controllers?: string | readonly string[] | undefined;
  /** Where it writes its Lease and Secret: the pod's namespace in a cluster, else `kube-system`. */
  readonly workingNamespace?: string | undefined;
  /** True by default. Turn it off only where a second copy can never run. */
  readonly leaderElect?: boolean | undefined;
  /** How long a rival waits for a silent leader; 15 by default. */
  readonly leaseSeconds?: number | undefined;
  /** `HOST:PORT` or `:PORT` for `/healthz` and `/readyz`, or `default`. Off if absent or `0`. */
  readonly healthProbeAddr?: string | undefined;
  /** The same for `/metrics`. */
  readonly metricsAddr?: string | undefined;
  /** `https://HOST:PORT`, at which the API server reaches this process. It turns webhooks on. */
  readonly webhookUrl?: string | undefined;
  /** In its place: a Service in the working namespace, whose port 443 leads to this process. */
  readonly webhookService?: string | undefined;
  /** `HOST:PORT` or `:PORT` to listen on. By default the URL's, or port 10273 for a Service. */
  readonly webhookAddr?: string | undefined;
  /** What becomes of a write that cannot be checked. `Ignore`, the default, admits it. */
  readonly webhookFailurePolicy?: 'Ignore' | 'Fail' | undefined;
  /** A folder with OpenYurt's EdgeX catalogue, for PlatformAdmins other than plain napa. */
  readonly edgexCatalogue?: string | undefined;
  /** By default, pino's JSON lines on stderr. */
  readonly logger?: Logger | undefined;
  /** Aborting it does what `stop()` does. */
  readonly signal?: AbortSignal | undefined;
}

export interface ProcessStatus {
  /** Whether every controller runs or has said why it does not, and any webhooks are served. */
  readonly ready: boolean;
  readonly leader: boolean;
  readonly controllers: Readonly<Record<string, ControllerStatus>>;
}

export interface ControllerHandle {
  /** Resolves when `status().ready` is first true. Rejects if the controller stops before that. */
  readonly ready: Promise<void>;
  /** Resolves once it has stopped and nothing is left open. */
  readonly stopped: Promise<void>;
  /** Where it listens, as `host:port`. */
  readonly addresses: Readonly<Partial<Record<'health' | 'metrics' | 'webhooks', string>>>;
  status(): ProcessStatus;
  /** Stops writing at once, and hands the Lease over. It may be called again. */
  stop(): Promise<void>;
}
