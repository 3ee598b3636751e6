import {
  readRollout,
  restartWorkloads,
  stagedRestart,
  steer,
  workloadsToRestart,
} from '@yurt-toolkit/cluster/rollout';
import { poolOfWorkload } from '@yurt-toolkit/core/live';
import { count, UserError } from '@yurt-toolkit/core/model';
import type { ExitStatus } from '../../cli/exit-status.js';
import type { RestartOptions } from '../../definitions/rollout.js';
import { carryOut, printResult } from '../../rollout/result.js';
import { forEachSubject } from '../../rollout/subjects.js';
import { printWarning } from '../../terminal/index.js';

export function run(args: string[], options: RestartOptions): Promise<ExitStatus> {
  const { pool } = options;
  // An unset variable in a script must not restart the whole fleet.
  if (pool === '') throw new UserError('--pool is empty. Name a pool, or leave the flag out.');
  return forEachSubject(args, options, async ({ client, subject, settings }) => {
    const state = await readRollout(client, subject, settings);
    const workloads = workloadsToRestart(state, pool);
    const details = { pools: workloads.map(poolOfWorkload).sort() };
    if (state.rollout && pool === undefined) {
      const steering = stagedRestart(state);
      await carryOut(options, (isDryRun) => steer(client, state, steering, isDryRun));
      return printResult(state, { ...steering, details }, options);
    }
    if (pool === undefined) {
      printWarning(
        `Every pool of ${state.title} restarts at once: ${count(workloads.length, 'pool')}.`,
      );
    }
    await carryOut(options, (isDryRun) => restartWorkloads(client, workloads, isDryRun));
    return printResult(state, { outcome: 'restarted', effect: '', details }, options);
  });
}
