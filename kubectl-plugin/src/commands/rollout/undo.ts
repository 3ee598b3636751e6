import { ClusterClient, deployerOf } from '@yurt-toolkit/cluster';
import { confirmRemoval } from '@yurt-toolkit/cluster/apply';
import {
  freeStatefulSets,
  isPaused,
  planUndo,
  type RolloutState,
  undo,
  type Undo,
} from '@yurt-toolkit/cluster/rollout';
import { headline, isRemoval } from '@yurt-toolkit/core/diff';
import { poolOfWorkload } from '@yurt-toolkit/core/live';
import { quote, quoteSome, Refusal, runtimeName } from '@yurt-toolkit/core/model';
import type { ExitStatus } from '../../cli/exit-status.js';
import type { UndoOptions } from '../../definitions/rollout.js';
import { carryOut, printResult } from '../../rollout/result.js';
import { forEachSubject } from '../../rollout/subjects.js';
import { printNote, printWarning, withProgress } from '../../terminal/index.js';

export function run(args: string[], options: UndoOptions): Promise<ExitStatus> {
  return forEachSubject(args, options, async (state, client) => {
    const plan = planUndo(state, options.toRevision);
    const { revision, isCurrent } = plan.to;
    if (isCurrent) {
      const result = { outcome: `is at revision ${revision} already`, effect: '' };
      return printResult(state, { ...result, details: { revision } }, options);
    }
    const losing = checkRemovals(state, plan, options);
    warnOfConsequences(state);
    await carryOut(options, async (isDryRun) => {
      await undo(client, state, plan, isDryRun);
      const isHeld = losing.length > 0 && state.target.openyurt === 'embedded';
      if (isHeld && !isDryRun) await confirmRemoval(client, state.resource, losing);
    });
    const outcome = `rolled back to revision ${revision}`;
    const effect = describeEffect(state, plan);
    await printResult(state, { outcome, effect, details: { revision } }, options);
    if ((options.dryRun ?? 'none') === 'none') await freePods(client, state);
  });
}

/** Gives the pools that lose data, if the user has allowed that. */
function checkRemovals(
  { title }: RolloutState,
  { to, diff }: Undo,
  options: UndoOptions,
): string[] {
  const losing = (diff?.pools ?? []).filter(isRemoval).map(({ pool }) => pool);
  if (losing.length === 0 || options.allowRemoval) return losing;
  throw new Refusal(
    `Nothing was undone: revision ${to.revision} of ${title} would delete volume claims, with their data, in ${quoteSome(losing)}. If you mean it, add --allow-removal.`,
  );
}

function warnOfConsequences({ title, object, target, rollout }: RolloutState): void {
  if (target.openyurt !== 'embedded') {
    printWarning(
      `Every pool of ${title} restarts at once, since ${runtimeName(target.openyurt)} relabels all pods for another revision.`,
    );
  }
  const deployer = deployerOf(object);
  if (deployer === undefined) return;
  const isUnderWay = rollout?.record.isComplete === false;
  const other = isUnderWay ? ' "kubectl yurt rollout abort" lasts without that.' : '';
  printWarning(
    `${title} is managed by ${deployer}, which will put the change back. Revert it at its source too.${other}`,
  );
}

function describeEffect(state: RolloutState, { to, diff }: Undo): string {
  const { rollout } = state;
  if (rollout === undefined) return diff ? headline([diff]) : '';
  if (rollout.phase === 'no-plan') return rollout.problem ?? '';
  const { isComplete, completed } = rollout.record;
  if (!isComplete && completed.revision === to.name) return 'The updated pools return at once.';
  const when = isPaused(state) ? ', once the rollout is resumed' : '';
  return `It reaches the pools stage by stage${when}.`;
}

async function freePods(client: ClusterClient, state: RolloutState): Promise<void> {
  const freeing = freeStatefulSets(client, state, (pod) =>
    printNote(`Deleted the pod ${quote(pod.metadata.name)}, which was stuck on the old revision.`),
  );
  const left = await withProgress("Waiting for OpenYurt's manager", freeing);
  if (left.length === 0) return;
  const pools = left.flatMap((statefulSet) => poolOfWorkload(statefulSet) ?? []);
  throw new Refusal(
    `The spec is restored, but OpenYurt's manager has not updated ${quoteSome(pools)}, where a pod is not ready. Run "kubectl yurt doctor". Afterwards "kubectl yurt status" names any pod to delete.`,
  );
}
