import { setFlagsFromString } from 'node:v8';
import { startController } from '@yurt-toolkit/controller';
import { createLogger } from '@yurt-toolkit/controller/process';
import { tuneForController } from '../cli/compiler.js';
import type { RunControllerOptions } from '../definitions/run-controller.js';

export async function run(_args: string[], options: RunControllerOptions): Promise<void> {
  // V8 would let the heap grow to four times what the caches hold before it collects the garbage.
  setFlagsFromString('--heap-growing-percent=30');
  tuneForController();
  const interruption = new AbortController();
  // A second signal meets no handler, and so ends the process at once.
  for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => interruption.abort());

  const logger = createLogger(options.logLevel);
  const lease = options.leaderElectLeaseDuration;
  try {
    const controller = await startController({
      ...options,
      requestTimeoutMilliseconds: options.requestTimeout,
      workingNamespace: options.workingNamespace ?? options.namespace,
      leaderElect: options.leaderElect === 'true',
      leaseSeconds: lease === undefined ? undefined : lease / 1000,
      healthProbeAddr: options.healthProbeAddr ?? 'default',
      metricsAddr: options.metricsAddr ?? 'default',
      logger,
      signal: interruption.signal,
    });
    await controller.stopped;
  } catch (error) {
    if (!interruption.signal.aborted) throw error;
  }
  logger.info({}, 'Stopped.');
}
