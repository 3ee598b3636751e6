// Each distinct workload of a resource, as it would really be made: in a pool, under its name and
// with its overrider applied.
import type { Workload } from '../../../kubernetes/index.js';
import type { Report } from '../../../model/index.js';
import type { Build } from '../render/build.js';
import { workloadName } from '../render/names.js';
import { buildFor, type RenderPlan } from '../render/render-plan.js';
import type { Origin } from '../render/rendering.js';
import type { Context } from '../rule.js';
import { faultsOf, type Validate } from './blame.js';
import { FaultCollector } from './fault-collector.js';
import { type NameTest, type PoolGroup, poolGroupsOf } from './pool-groups.js';
import { isFaulty } from './steps.js';

export interface DistinctRender {
  /** Its `pools` are empty if the workload is that of a pool which was made up. */
  readonly group: PoolGroup;
  /** For the group's example. It has the `workload`, and knows the `originOf` each value. */
  readonly build: Build;
}

/**
 * Reports by paths in the workload. To find the tweak that brought a fault, it is called again with
 * the workload as it was before some of its tweaks.
 */
export type WorkloadCheck = (workload: Workload, report: Report, render: DistinctRender) => void;

/** Gives no check where it has nothing to judge by, and then nothing is built for it. */
export type RenderRule = (plan: RenderPlan, context: Context) => WorkloadCheck | undefined;

/** Those that cannot be built are left out: they have findings of their own. */
export function distinctRenders(
  plan: RenderPlan,
  groups: readonly PoolGroup[] = poolGroupsOf(plan),
): DistinctRender[] {
  return groups.flatMap((group) => {
    const { example: pool, steps } = group;
    if (steps.some(isFaulty)) return [];
    const name = workloadName(plan.resource, pool.name);
    const build = buildFor(plan, pool, steps, plan.base({ pool, name }));
    return build.failure ? [] : { group, build };
  });
}

/** Reports each fault once, at the field or tweak of `source` that caused it, with its pools. */
export function checkDistinctRenders(
  plan: RenderPlan,
  checks: readonly WorkloadCheck[],
  source: Origin['source'],
  report: Report,
  nameMatters?: NameTest,
): void {
  if (checks.length === 0) return;
  const groups = poolGroupsOf(plan, nameMatters);
  const faults = new FaultCollector(plan, groups, source, true);
  for (const render of distinctRenders(plan, groups)) {
    for (const check of checks) {
      const validate: Validate = (workload, found) => check(workload, found, render);
      for (const fault of faultsOf(render.build, validate)) faults.add(fault, render.group);
    }
  }
  faults.findings().forEach(report);
}
