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
    const message = `${finding.message} ${nameOf(target)} admits this, and fails once a pool depends on it.`;
    report(isHarmless ? { ...finding, message, severity: 'warning', panics: false } : finding);
  };
}

export function hasNoPool(plan: RenderPlan, scope: Scope): boolean {
  return plan.pools.length === 0 && knowsAllPools(plan, scope);
}

/** Offline, a selector may match NodePools that the input lacks. */
function knowsAllPools({ resource }: RenderPlan, scope: Scope): boolean {
  return scope.complete || isTopologySet(resource) || resource.spec?.nodepoolSelector === undefined;
}

/** A v1alpha1 controller labels its revisions as the template is labelled, with or without a pool. */
function isOnRevision(path: Path, { resource, template, target }: RenderPlan): boolean {
  return (
    !runsAsBeta(resource, target) && startsWith(path, [...template.path, 'metadata', 'labels'])
  );
}

function unreachedParts(plan: RenderPlan, scope: Scope): Path[] {
  const { pools, tweaks } = plan;
  if (!knowsAllPools(plan, scope)) return [];
  if (pools.length === 0) return [[]];
  const reached = new Set(pools.flatMap(tweakFinder(tweaks)));
  const knowsLabels = pools.every(({ entry }) => entry !== undefined);
  return tweaks.flatMap((tweak): Path[] => {
    // A selector is not read for a pool that the tweak names.
    const named = new Set(tweak.pools);
    if (pools.every(({ name }) => named.has(name))) return [[...tweak.path, 'nodepoolSelector']];
    const mayApply = reached.has(tweak) || (tweak.selector !== undefined && !knowsLabels);
    return mayApply ? [] : [[...tweak.path, 'tweaks']];
  });
}
