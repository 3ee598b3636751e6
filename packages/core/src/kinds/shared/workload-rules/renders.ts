import type { Workload } from '../../../kubernetes/index.js';
import type { BaseWorkload } from '../render/base-workload.js';
import { baseAsRun } from '../render/quirks.js';
import { buildFor, type RenderPlan } from '../render/render-plan.js';
import type { Origin } from '../render/rendering.js';
import type { Context } from '../rule.js';
import { faultsOf } from './blame.js';
import { deviationsOf } from './deviations.js';
import { Effects } from './effects.js';
import { FaultCollector } from './fault-collector.js';
import { validatorFor } from './library.js';
import { hasBaseForEachPool, type PoolGroup, poolGroupsOf } from './pool-groups.js';
import { isFaulty } from './steps.js';
import { checkTaints } from './taints.js';

/** Builds each distinct workload as the target would, and judges it as Kubernetes would. */
export function checkRenders(
  plan: RenderPlan,
  context: Context,
  source: Origin['source'] = 'resource',
  groups: readonly PoolGroup[] = poolGroupsOf(plan),
): void {
  const faults = new FaultCollector(plan, groups, source);
  const effects = new Effects(plan, source);
  const built: { group: PoolGroup; workload: Workload }[] = [];
  const validate = validatorFor(plan, { kubernetes: plan.target.kubernetes });
  const isPlaced = hasBaseForEachPool(plan);
  let base: BaseWorkload | undefined;
  for (const group of groups) {
    const { example, steps } = group;
    if (base === undefined || isPlaced) base = baseAsRun(plan, { pool: example });
    const build = steps.some(isFaulty) ? undefined : buildFor(plan, example, steps, base);
    for (const fault of build ? faultsOf(build, validate) : []) faults.add(fault, group);
    if (build === undefined || build.failure !== undefined) {
      // The patches would have had to supply what is missing, but could not hide anything else.
      for (const fault of faultsOf(buildFor(plan, example, [], base), validate)) {
        if (fault.finding.rule !== 'missing-field') faults.add(fault, group);
      }
      continue;
    }
    for (const fault of deviationsOf(build, plan)) faults.add(fault, group);
    effects.note(build);
    built.push({ group, workload: build.workload });
  }
  faults.findings().forEach(context.report);
  effects.findings().forEach(context.report);
  if (source === 'resource') checkTaints(plan, built, context);
}
