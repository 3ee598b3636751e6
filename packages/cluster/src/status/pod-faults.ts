import { conditionsOf, type LiveObject } from '@yurt-toolkit/core/live';
import { listAt, numberAt, quote, textAt } from '@yurt-toolkit/core/model';
import { stuck, stuckForNow, type Verdict } from './health.js';

const ordinaryWaits = ['ContainerCreating', 'PodInitializing'];
/** A site's line is often poor, and the kubelet tries a pull again. */
const networkTrouble =
  /time(d )?out|deadline exceeded|connection (refused|reset)|unreachable|no route|temporary failure|misbehaving|\bEOF\b|too ?many ?requests|QPS exceeded|service unavailable|bad gateway/i;
/** A program may end once or twice because what it needs has yet to start. */
const restartsOfLastingCrash = 3;

/** Why a pod does not start, if Kubernetes says. */
export function podFault(pod: LiveObject): Verdict | undefined {
  const name = `Pod ${quote(pod.metadata.name)}`;
  const unscheduled = conditionsOf(pod).find(
    ({ type, status }) => type === 'PodScheduled' && status === 'False',
  );
  if (unscheduled) {
    return stuckForNow(`${name} cannot be scheduled: ${unscheduled.message || unscheduled.reason}`);
  }
  const containers = ['initContainerStatuses', 'containerStatuses'].flatMap((list) =>
    listAt(pod, ['status', list]),
  );
  for (const container of containers) {
    const cause = textAt(container, ['state', 'waiting', 'reason']);
    if (cause === undefined || ordinaryWaits.includes(cause)) continue;
    const message = textAt(container, ['state', 'waiting', 'message']) ?? '';
    const subject = `${name}, container ${quote(textAt(container, ['name']) ?? '')}`;
    const mayPass =
      cause === 'CrashLoopBackOff'
        ? (numberAt(container, ['restartCount']) ?? 0) < restartsOfLastingCrash
        : networkTrouble.test(message);
    const reason = `${subject}: ${cause}${message && `: ${message}`}`;
    // A failed pull goes back and forth between these two.
    const steadyCause = cause === 'ErrImagePull' ? 'ImagePullBackOff' : cause;
    return mayPass ? stuckForNow(reason, steadyCause) : stuck(reason, steadyCause);
  }
  return undefined;
}
