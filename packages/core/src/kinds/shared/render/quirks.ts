// Where OpenYurt's manager builds something else than `render` shows. Each has a rule that says so.
import { hasTrait, type YurtAppOverriderV1alpha1 } from '@yurt-toolkit/schemas';
import { overriderOf } from '../../app-overrider/render.js';
import type { Scope } from '../scope.js';
import type { BaseWorkload, WorkloadIdentity } from './base-workload.js';
import type { BuildOptions } from './build.js';
import { type RenderPlan, withOverrider } from './render-plan.js';
import type { Step } from './steps.js';

/** The plan, with its overrider, as the target really carries it out. */
export function withQuirks(own: RenderPlan, scope: Scope): RenderPlan & BuildOptions {
  const { target } = own;
  const overrider = overriderOf(own, scope);
  const excludes = !hasTrait(target, 'overridesInWebhook');
  const read = overrider && (excludes ? overrider.resource : withoutExclusions(overrider.resource));
  const plan = read ? withOverrider(own, read) : own;
  return {
    ...plan,
    overrider,
    decodesOverOld: hasTrait(target, 'decodesPatchesOverOld'),
    base: (identity) => baseAsRun(plan, identity),
    stepsFor: (pool) => plan.stepsFor(pool).map(withPlaceholdersLeft),
  };
}

/** What the target applies a pool's patches to. */
export function baseAsRun(plan: RenderPlan, identity: WorkloadIdentity): BaseWorkload {
  const { resource, template, target } = plan;
  const base = plan.base(identity);
  if (resource.kind !== 'YurtAppDaemon' || !hasTrait(target, 'stripsDaemonPlacement')) return base;
  const reserved = base.reserved.filter(([first]) => first !== 'spec');
  return { ...base, workload: { ...base.workload, spec: template.spec }, reserved };
}

function withoutExclusions(overrider: YurtAppOverriderV1alpha1): YurtAppOverriderV1alpha1 {
  const entries = overrider.entries.map((entry) => ({
    ...entry,
    pools: entry.pools.filter((pool) => !pool.startsWith('-')),
  }));
  return { ...overrider, entries };
}

function withPlaceholdersLeft(step: Step): Step {
  const isLeft = step.action === 'patch' && step.fatal?.rule === 'placeholder-needs-embedded';
  return isLeft ? { ...step, fatal: undefined, poolValues: undefined } : step;
}
