import { readRollout, steer, type SteeringAction, steerings } from '@yurt-toolkit/cluster/rollout';
import type { ExitStatus } from '../../cli/exit-status.js';
import type { RolloutWriteOptions } from '../../definitions/rollout.js';
import { carryOut, printResult } from '../../rollout/result.js';
import { forEachSubject } from '../../rollout/subjects.js';

/** `pause`, `resume`, `approve` or `abort`. */
export function commandFor(action: SteeringAction): {
  run(args: string[], options: RolloutWriteOptions): Promise<ExitStatus>;
} {
  return {
    run: (args, options) =>
      forEachSubject(args, options, async ({ client, subject, settings }) => {
        const state = await readRollout(client, subject, settings);
        const steering = steerings[action](state);
        await carryOut(options, (isDryRun) => steer(client, state, steering, isDryRun));
        return printResult(state, steering, options);
      }),
  };
}
