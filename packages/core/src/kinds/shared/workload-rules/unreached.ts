// A fault in what no pool gets. OpenYurt's webhook may admit it, and its controller then never meets it.
import { hasTrait } from '@yurt-toolkit/schemas';
import { type Path, type Report, startsWith } from '../../../model/index.js';
import { tweakFinder } from '../../app-set/tweaks.js';
import { isError } from '../../catalogue.js';
import type { RenderPlan } from '../render/render-plan.js';
import { isTopologySet, runsAsBeta } from '../render/resource.js';
import { type Context, nameOf } from '../rule.js';
import type { Scope } from '../scope.js';
import { isAdmitted } from './webhook.js';

/** Reports the faults of workloads, as warnings where no pool gets them. */
export function reportOfWorkloads(plan: RenderPlan, context: Context): Report {
  const { target, scope, report } = context;
  // The embedded controller's webhook refuses them all.
  if (!hasTrait(target, 'upstreamWorkloadWebhooks')) return report;
  let unreached: Path[] | undefined;
  let admits: boolean | undefined;
  return (finding) => {
    const isHarmless =
      (isError(finding) || finding.panics === true) &&
      (unreached ??= unreachedParts(plan, scope)).some((part) => startsWith(finding.path, part)) &&
      !isOnRevision(finding.path, plan) &&
      (admits ??= isAdmitted(plan, context));
    if (!isHarmless) return report(finding);
    const message = `${finding.message} ${nameOf(target)} admits this, and fails on it once a pool gets it.`;
    report({ ...finding, message, severity: 'warning', panics: false });
  };
}

/** Offline, a selector may match NodePools that the input lacks. */
export function hasNoPool({ resource, pools }: RenderPlan, scope: Scope): boolean {
  const selects = !isTopologySet(resource) && resource.spec?.nodepoolSelector !== undefined;
  return pools.length === 0 && (scope.complete || !selects);
}

/** A v1alpha1 controller labels its revisions as the template is labelled, with or without a pool. */
function isOnRevision(path: Path, { resource, template, target }: RenderPlan): boolean {
  return (
    !runsAsBeta(resource, target) && startsWith(path, [...template.path, 'metadata', 'labels'])
  );
}

function unreachedParts(plan: RenderPlan, scope: Scope): Path[] {
  if (hasNoPool(plan, scope)) return [[]];
  if (!scope.complete) return [];
  const reached = new Set(plan.pools.flatMap(tweakFinder(plan.tweaks)));
  return plan.tweaks.filter((tweak) => !reached.has(tweak)).map(({ path }) => path);
}
