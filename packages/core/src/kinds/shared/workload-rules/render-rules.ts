import { checkLimitRanges, checkQuotaNeeds } from '../../namespace/rules-limits.js';
import { checkQuotas } from '../../namespace/rules-quota.js';
import { checkReferences } from '../../namespace/rules-references.js';
import { checkPodSecurity } from '../../namespace/rules-security.js';
import type { RenderPlan } from '../render/render-plan.js';
import type { Origin } from '../render/rendering.js';
import type { Context } from '../rule.js';
import { checkDistinctRenders, type RenderRule } from './distinct.js';

/** The rules that judge a workload by what it meets in the cluster. */
const renderRules: readonly RenderRule[] = [
  checkPodSecurity,
  checkLimitRanges,
  checkQuotaNeeds,
  checkReferences,
];

/** `plan` has the overrider's steps, and `source` says whose turn it is. */
export function runRenderRules(plan: RenderPlan, context: Context, source: Origin['source']): void {
  const checks = renderRules.flatMap((rule) => rule(plan, context) ?? []);
  checkDistinctRenders(plan, checks, source, context.report);
  checkQuotas(plan, context, source);
}
