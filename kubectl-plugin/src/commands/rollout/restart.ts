import { restartWorkloads, stagedRestart, workloadsToRestart } from '@yurt-toolkit/cluster/rollout';
import { poolOfWorkload } from '@yurt-toolkit/core/live';
import { count, UserError } from '@yurt-toolkit/core/model';
import type { ExitStatus } from '../../cli/exit-status.js';
import type { RestartOptions } from '../../definitions/rollout.js';
import { carryOut, printResult, steerAndPrint } from '../../rollout/result.js';
import { forEachSubject } from '../../rollout/subjects.js';
import { printWarning } from '../../terminal/index.js';

export function run(args: string[], options: RestartOptions): Promise<ExitStatus> {
  const { pool } = options;
  // An unset variable in a script must not restart the whole fleet.
  if (pool === '') throw new UserError('--pool is empty. Name a pool, or leave the flag out.');
  return forEachSubject(args, options, async (state, client) => {
    const workloads = workloadsToRestart(state, pool);
    const details = { pools: workloads.map(poolOfWorkload).sort() };
    if (state.rollout && pool === undefined) {
      return steerAndPrint(client, state, { ...stagedRestart(state), details }, options);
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
