import { type SteeringAction, steerings } from '@yurt-toolkit/cluster/rollout';
import type { ExitStatus } from '../../cli/exit-status.js';
import type { RolloutWriteOptions } from '../../definitions/rollout.js';
import { steerAndPrint } from '../../rollout/result.js';
import { forEachSubject } from '../../rollout/subjects.js';

/** `pause`, `resume`, `approve` or `abort`. */
export function runFor(action: SteeringAction) {
  return (args: string[], options: RolloutWriteOptions): Promise<ExitStatus> =>
    forEachSubject(args, options, (state, client) =>
      steerAndPrint(client, state, steerings[action](state), options),
    );
}
