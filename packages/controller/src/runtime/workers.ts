import { hasProblem } from '@yurt-toolkit/cluster';
import type { Reconcile } from './controller.js';
import type { Lifetime } from './lifetime.js';
import { logFailure, type Logger } from './logger.js';
import type { Metrics } from './metrics.js';
import { mostActive, parseKey, type WorkQueue } from './queue.js';

const workerCount = 4;
/** A pass that takes longer is waiting for somebody else, so its worker goes on to the next key. */
const patienceMilliseconds = 1000;

export interface Work {
  readonly controller: string;
  readonly queue: WorkQueue;
  readonly reconcile: Reconcile;
  readonly whenCachesAreFresh: () => Promise<void>;
  readonly lifetime: Lifetime;
  readonly log: Logger;
  readonly metrics: Metrics;
}

/** Reconciles the queue's keys until the lifetime ends. No object can end the work. */
export function startWorkers(job: Work): void {
  for (let worker = 0; worker < workerCount; worker++) job.lifetime.adopt(work(job));
  job.metrics.workers.set({ controller: job.controller }, mostActive);
}

async function work(job: Work): Promise<never> {
  for (;;) {
    const key = await job.queue.take();
    await job.whenCachesAreFresh();
    await new Promise<void>((goOn) => {
      const timer = setTimeout(goOn, patienceMilliseconds);
      const done = (): void => {
        clearTimeout(timer);
        goOn();
      };
      job.lifetime.adopt(pass(key, job).finally(done));
    });
  }
}

async function pass(key: string, job: Work): Promise<void> {
  const { controller, queue, metrics } = job;
  metrics.queueDepth.set({ name: controller }, queue.depth);
  metrics.activeWorkers.inc({ controller });
  const stopTimer = metrics.reconcileSeconds.startTimer({ controller });
  const succeeded = await attempt(key, job);
  stopTimer();
  metrics.activeWorkers.dec({ controller });
  job.lifetime.signal.throwIfAborted();
  metrics.reconciles.inc({ controller, result: succeeded ? 'success' : 'error' });
  if (!succeeded) {
    metrics.reconcileErrors.inc({ controller });
    metrics.queueRetries.inc({ name: controller });
  }
  queue.finish(key, succeeded ? 'succeeded' : 'failed');
}

async function attempt(key: string, { reconcile, lifetime, log }: Work): Promise<boolean> {
  try {
    await reconcile(parseKey(key));
    return true;
  } catch (error) {
    if (hasProblem(error, 'conflict', 'already-exists')) {
      log.debug({ object: key }, 'It changed meanwhile.');
    } else if (!lifetime.signal.aborted) logFailure(log, { object: key }, error);
    return false;
  }
}
