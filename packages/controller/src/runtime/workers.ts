import { hasProblem } from '@yurt-toolkit/cluster';
import type { Reconcile } from './controller.js';
import { parseKey } from './keys.js';
import { logFailure, type Logger } from './logger.js';
import type { Metrics } from './metrics.js';
import type { WorkQueue } from './queue.js';

export interface Work {
  readonly controller: string;
  readonly queue: WorkQueue;
  readonly reconcile: Reconcile;
  readonly whenCachesAreFresh: () => Promise<void>;
  readonly signal: AbortSignal;
  readonly log: Logger;
  readonly metrics: Metrics;
}

/** Reconciles one key after another, until the signal aborts. No object can end the loop. */
export async function work(job: Work): Promise<never> {
  const { controller, queue, metrics } = job;
  for (;;) {
    const key = await queue.take();
    await job.whenCachesAreFresh();
    metrics.queueDepth.set({ name: controller }, queue.depth);
    metrics.activeWorkers.inc({ controller });
    const stopTimer = metrics.reconcileSeconds.startTimer({ controller });
    const succeeded = await attempt(key, job);
    stopTimer();
    metrics.activeWorkers.dec({ controller });
    job.signal.throwIfAborted();
    metrics.reconciles.inc({ controller, result: succeeded ? 'success' : 'error' });
    if (!succeeded) {
      metrics.reconcileErrors.inc({ controller });
      metrics.queueRetries.inc({ name: controller });
    }
    queue.finish(key, succeeded ? 'succeeded' : 'failed');
  }
}

async function attempt(key: string, { reconcile, signal, log }: Work): Promise<boolean> {
  try {
    await reconcile(parseKey(key));
    return true;
  } catch (error) {
    if (hasProblem(error, 'conflict', 'already-exists')) {
      log.debug({ object: key }, 'It changed meanwhile.');
    } else if (!signal.aborted) logFailure(log, { object: key }, error);
    return false;
  }
}
