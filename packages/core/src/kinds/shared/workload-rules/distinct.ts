// Each distinct workload of a resource, as it would really be made: in a pool, under its name and
// with its overrider applied.
import { hasTrait, type Target } from '@yurt-toolkit/schemas';
import type { Report } from '../../../model/index.js';
import { overriderOf } from '../../app-overrider/render.js';
import { writtenForm } from '../../app-set/stored-form.js';
import type { BaseWorkload } from '../render/base-workload.js';
import { Build, type BuildOptions } from '../render/build.js';
import { withWorkloadDefaults } from '../render/defaults.js';
import { workloadName } from '../render/names.js';
import {
  type RenderPlan,
  renderPlanAsRun,
  tooManyPatches,
  withOverrider,
} from '../render/render-plan.js';
import type { Origin, Workload } from '../render/rendering.js';
import type { WorkloadResource } from '../render/resource.js';
import type { Context } from '../rule.js';
import type { Scope } from '../scope.js';
import { faultsOf } from './blame.js';
import { FaultCollector } from './fault-collector.js';
import { type NameTest, type PoolGroup, poolGroupsOf } from './pool-groups.js';
import { isFaulty } from './steps.js';
import { WorkloadValidator } from './validator.js';

export interface DistinctRender {
  /** Its `pools` are empty if the workload is that of a pool which was made up. */
  readonly group: PoolGroup;
  /** For the group's example. It has the `workload`, and knows the `originOf` each value. */
  readonly build: Build;
  readonly base: BaseWorkload;
}

/**
 * Reports by paths in the workload. To find the tweak that brought a fault, it is called again with
 * the workload as it was before some of its tweaks.
 */
export type WorkloadCheck = (workload: Workload, report: Report, render: DistinctRender) => void;

/** Gives no check where it has nothing to judge by, and then nothing is built for it. */
export type RenderRule = (plan: RenderPlan, context: Context) => WorkloadCheck | undefined;

export function withItsOverrider(plan: RenderPlan, scope: Scope): RenderPlan {
  const overrider = overriderOf(plan.resource, scope);
  return overrider ? withOverrider(plan, overrider.resource) : plan;
}

/** For a resource as a scope holds it. Undefined if it cannot be rendered. */
export function wholePlanOf(
  stored: WorkloadResource,
  scope: Scope,
  target: Target,
): RenderPlan | undefined {
  const resource = withWorkloadDefaults(writtenForm(stored).resource, target);
  const plan = resource.spec && renderPlanAsRun(resource, scope, target);
  return plan && !tooManyPatches(plan) ? withItsOverrider(plan, scope) : undefined;
}

/** Those that cannot be built are left out: they have findings of their own. */
export function distinctRenders(
  plan: RenderPlan,
  groups: readonly PoolGroup[] = poolGroupsOf(plan),
): DistinctRender[] {
  return groups.flatMap((group) => {
    const { example: pool, steps } = group;
    if (steps.some(isFaulty)) return [];
    const name = workloadName(plan.resource, pool.name);
    const base = plan.base({ pool, name, revision: 'revision' });
    const build = new Build(base, steps, pool, buildOptions(plan));
    return build.failure ? [] : { group, build, base };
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
      const validator = new WorkloadValidator(render.base, buildOptions(plan), (workload, found) =>
        check(workload, found, render),
      );
      for (const fault of faultsOf(render.build, validator)) faults.add(fault, render.group);
    }
  }
  faults.findings().forEach(report);
}

function buildOptions({ shape, target }: RenderPlan): BuildOptions {
  return { shape, target, decodesOverOld: hasTrait(target, 'decodesPatchesOverOld') };
}
