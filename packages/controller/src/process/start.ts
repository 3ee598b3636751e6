import {
  type ClusterClient,
  connect,
  detectKubernetes,
  selectControllers,
  type ControllerSelection,
} from '@yurt-toolkit/cluster';
import { connectionOptions } from '@yurt-toolkit/cluster/connection';
import { builtInCatalogue } from '@yurt-toolkit/core/kinds';
import { isDnsLabel } from '@yurt-toolkit/core/kubernetes';
import { quote, UserError } from '@yurt-toolkit/core/model';
import { newestKubernetes } from '@yurt-toolkit/schemas';
import { readEdgexCatalogue } from '@yurt-toolkit/workspace/disk';
import { controllers as provided } from '../controllers/index.js';
import { CachePool } from '../runtime/cache.js';
import { Changes } from '../runtime/changes.js';
import type { Environment } from '../runtime/controller.js';
import { CrdMonitor } from '../runtime/crds.js';
import { Lifetime } from '../runtime/lifetime.js';
import { createLogger, logFailure, type Logger } from '../runtime/logger.js';
import { Metrics } from '../runtime/metrics.js';
import type { Registrar } from '../webhooks/registrar.js';
import { webhookSettings } from '../webhooks/settings.js';
import { healthServer, metricsServer } from './endpoints.js';
import { listen, type Listener, parseAddress } from './listen.js';
import { Manager } from './manager.js';
import type { ControllerHandle, ControllerOptions, ProcessStatus } from './options.js';

const defaultLeaseSeconds = 15;

/**
 * Starts the controllers in this process. It rejects, leaving nothing open, if an option is wrong
 * or the cluster cannot be reached. From then on no failure stops it: only `stop()` and `signal` do.
 */
export async function startController(options: ControllerOptions = {}): Promise<ControllerHandle> {
  const log = options.logger ?? createLogger();
  const selection = chooseControllers(options, log);
  const { leaseSeconds = defaultLeaseSeconds } = options;
  checkLease(leaseSeconds, options.workingNamespace);
  const folder = options.edgexCatalogue;
  const edgexCatalogue = folder === undefined ? builtInCatalogue : readEdgexCatalogue(folder);
  options.signal?.throwIfAborted();

  const lifetime = new Lifetime(options.signal, (error) => logFailure(log, {}, error));
  const listeners = new Map<string, Listener>();
  // This client outlives the lifetime, to hand the Lease over.
  const client = await connectWith(options);
  let manager: Manager | undefined;
  const stopped = lifetime.aborted.then(async () => {
    await lifetime.end();
    await manager?.releaseLease();
    client.close();
    await Promise.all([...listeners.values()].map((listener) => listener.close()));
  });
  const stop = async (): Promise<void> => {
    await Promise.all([lifetime.end(), stopped]);
  };

  try {
    const namespace =
      options.workingNamespace ?? (client.inCluster ? client.namespace : 'kube-system');
    const settings = webhookSettings(options, { namespace, inCluster: client.inCluster });
    const kubernetes = await Promise.race([detectKubernetes(client), stopped]);
    lifetime.signal.throwIfAborted();
    const [metrics, changes] = [new Metrics(), new Changes()];
    const caches = new CachePool({ client, log, changes }, lifetime);
    const environment: Environment = {
      controllers: provided.filter(({ name }) => selection.enabled.includes(name)),
      namespace,
      target: {
        openyurt: 'embedded',
        kubernetes: kubernetes ?? newestKubernetes,
        keepsUnknownFields: true,
      },
      edgexCatalogue,
      client,
      connect: (signal) => connectWith(options, signal),
      log,
      metrics,
      lifetime,
      changes,
      caches,
      crds: new CrdMonitor(caches),
    };
    const running = new Manager(environment, {
      named: selection.named,
      servesWebhooks: settings !== undefined,
      leaseSeconds: options.leaderElect === false ? undefined : leaseSeconds,
    });
    manager = running;

    let registrar: Registrar | undefined;
    if (settings) {
      // The certificate library is large, and changes the global Reflect as it loads.
      const { createWebhooks } = await import('../webhooks/index.js');
      registrar = createWebhooks(environment, settings, () => running.role);
      listeners.set('webhooks', await listen(registrar.server, settings.listenOn, 'webhooks'));
    }
    const status = (): ProcessStatus => {
      const now = running.status();
      return { ...now, ready: now.ready && (registrar?.ready ?? true) };
    };

    const endpoints = [
      ['health', options.healthProbeAddr, 10272, healthServer(status)],
      ['metrics', options.metricsAddr, 10271, metricsServer(metrics)],
    ] as const;
    for (const [purpose, written = '0', port, server] of endpoints) {
      const usual = `${client.inCluster ? '' : '127.0.0.1'}:${port}`;
      const address = parseAddress(written === 'default' ? usual : written, purpose);
      if (address) listeners.set(purpose, await listen(server, address, purpose));
    }
    lifetime.signal.throwIfAborted();

    const addresses = Object.fromEntries(
      [...listeners].map(([name, { address }]) => [name, address]),
    );
    log.info({ server: client.server, controllers: selection.enabled, ...addresses }, 'Started.');
    running.start();
    if (registrar) lifetime.adopt(registrar.run(lifetime.signal));
    const ready = changes.until(() => status().ready, lifetime.signal);
    // A caller that never awaits readiness must not get an unhandled rejection by stopping.
    lifetime.adopt(ready);
    return { ready, stopped, addresses, status, stop };
  } catch (error) {
    await stop();
    await Promise.all([...listeners.values()].map((listener) => listener.close()));
    throw error;
  }
}

function checkLease(leaseSeconds: number, namespace: string | undefined): void {
  if (!Number.isInteger(leaseSeconds) || leaseSeconds < 1) {
    throw new UserError('The Lease must last a whole number of seconds. Use 1 or more.');
  }
  if (namespace !== undefined && !isDnsLabel(namespace)) {
    throw new UserError(
      `${quote(namespace)} is not the name of a namespace. Use lowercase letters, digits and "-".`,
    );
  }
}

function chooseControllers(options: ControllerOptions, log: Logger): ControllerSelection {
  const names = provided.map(({ name }) => name);
  const selection = selectControllers([options.controllers ?? []].flat(), names);
  for (const controller of selection.notProvided) {
    const message =
      controller === 'yurtappoverrider'
        ? 'Not provided here on its own: yurtappset and yurtappdaemon apply overriders.'
        : "Not provided here. Run OpenYurt's own manager for this controller.";
    log.warn({ controller }, message);
  }
  if (selection.enabled.length === 0) {
    throw new UserError(
      `The list of controllers leaves none to run. Add "*", or name some of ${names.join(', ')}.`,
    );
  }
  return selection;
}

function connectWith(options: ControllerOptions, signal?: AbortSignal): Promise<ClusterClient> {
  const timeoutMilliseconds = options.requestTimeoutMilliseconds;
  return connect({ ...connectionOptions(options), timeoutMilliseconds, signal });
}
