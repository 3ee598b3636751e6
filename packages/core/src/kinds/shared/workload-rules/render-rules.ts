import { checkLimitRanges, checkQuotaNeeds } from '../../namespace/rules-limits.js';
import { checkQuotas } from '../../namespace/rules-quota.js';
import { checkReferences } from '../../namespace/rules-references.js';
import { checkPodSecurity } from '../../namespace/rules-security.js';
import { checkPolicies } from '../../policy/rules.js';
import type { RenderPlan } from '../render/render-plan.js';
import type { Origin } from '../render/rendering.js';
import type { Context } from '../rule.js';
import { checkDistinctRenders, type RenderRule, type WorkloadCheck } from './distinct.js';
import { namesAClass } from './pool-groups.js';

/** The rules that judge a workload by what it meets in the cluster. */
const renderRules: readonly RenderRule[] = [checkReferences, checkPolicies];

/** Those for which one pool stands for all that have the same tweaks, whatever their names. */
const namelessRules: readonly RenderRule[] = [checkPodSecurity, checkLimitRanges, checkQuotaNeeds];

/** `plan` has the overrider's steps, and `source` says whose turn it is. */
export function runRenderRules(plan: RenderPlan, context: Context, source: Origin['source']): void {
  runAdmissionRules(plan, context, source, renderRules);
}

/** By default without references, which a cluster is asked for only where a set has them. */
export function runAdmissionRules(
  plan: RenderPlan,
  context: Context,
  source: Origin['source'],
  namedRules: readonly RenderRule[] = [checkPolicies],
): void {
  const checksOf = (rules: readonly RenderRule[]): WorkloadCheck[] =>
    rules.map((rule) => rule(plan, context)).filter((check) => check !== undefined);
  checkDistinctRenders(plan, checksOf(namelessRules), source, context.report, namesAClass);
  checkDistinctRenders(plan, checksOf(namedRules), source, context.report);
  checkQuotas(plan, context, source);
}
