import { reportOn } from '@yurt-toolkit/cluster/rollout';
import { formatDuration } from '@yurt-toolkit/core/model';
import { type ExitStatus, exitStatus } from '../../cli/exit-status.js';
import type { RolloutStatusOptions } from '../../definitions/rollout.js';
import { toJson } from '../../reporters/json-list.js';
import { followStages, formatReport } from '../../rollout/follow.js';
import { forEachSubject } from '../../rollout/subjects.js';
import { colours, print, printError, whenOutputCloses } from '../../terminal/index.js';

export function run(args: string[], options: RolloutStatusOptions): Promise<ExitStatus> {
  const { timeout = 0, output } = options;
  const isFollowed = options.watch === 'true';
  const limits = timeout > 0 ? [AbortSignal.timeout(timeout)] : [];
  const signal = AbortSignal.any([whenOutputCloses(), ...limits]);
  return forEachSubject(args, options, async (state, client) => {
    const { kind, metadata } = state.object;
    const subject = { kind, namespace: metadata.namespace ?? '', name: metadata.name };
    const first = reportOn(state);
    const isOpen = isFollowed && first.outcome !== 'done';
    const [report = first] = isOpen
      ? await followStages(client, [subject], state.settings, signal)
      : [];
    await print(output === 'json' ? toJson(report) : formatReport(report, colours));
    if (report.outcome === 'stalled' || report.outcome === 'offline') return exitStatus.refused;
    if (report.outcome === 'done' || !isFollowed) return exitStatus.success;
    if (limits.some(({ aborted }) => aborted)) {
      printError(
        `The rollout did not finish within ${formatDuration(timeout)}, and goes on. Raise --timeout.`,
      );
    }
    return exitStatus.refused;
  });
}
