// The annotation by which a set or daemon joins a plan.
import {
  type Path,
  quote,
  renameTo,
  runtimeFor,
  suggest,
  suggestOr,
  valueAt,
} from '../../model/index.js';
import { templateOf, type WorkloadResource } from '../shared/render/resource.js';
import { type Context, nameOf, relatedToMeant, type Rule } from '../shared/rule.js';
import { findPlan, planKind, planNameOf, rolloutKeys } from './keys.js';

const path = ['metadata', 'annotations', rolloutKeys.plan];

export const checkPlanReference: Rule<WorkloadResource> = (resource, context) => {
  const name = planNameOf(resource);
  if (name === undefined) checkStrayKey(resource, context);
  else if (context.target.openyurt === 'embedded') checkPlanExists(name, context);
  else reportIgnored(resource, context);
};

function reportIgnored({ kind }: WorkloadResource, { target, settings, report }: Context): void {
  const isAssumed = settings !== undefined && runtimeFor(settings, kind) === 'auto';
  const nextStep = isAssumed
    ? 'If the embedded controller runs it, set the OpenYurt version to "embedded". Otherwise remove the annotation.'
    : `Have the embedded controller run this ${kind}, or remove the annotation.`;
  report({
    rule: 'rollout-plan-ignored',
    path,
    anchor: 'key',
    message: `${nameOf(target)} follows no RolloutPlan, and would update every pool at once. ${nextStep}`,
    ...(isAssumed && { severity: 'warning' }),
  });
}

function checkPlanExists(name: string, { scope, report }: Context): void {
  if (findPlan(scope, name) !== undefined) return;
  const isCertain = scope.knowsAll(planKind);
  const others = isCertain ? [] : scope.objectsBeyond(planKind);
  const plans = [...scope.objects(planKind), ...others];
  const names = plans.map((plan) => plan.name);
  if (!isCertain && (scope.seesCluster || names.length === 0 || names.includes(name))) return;
  const nextStep = suggestOr(name, names, 'Create it, or correct the name.');
  report({
    rule: 'missing-rollout-plan',
    path,
    message: `There is no RolloutPlan ${quote(name)} ${isCertain ? 'on the cluster' : 'in the input'}, so no change reaches the pods. ${nextStep}`,
    related: relatedToMeant(name, names, (meant) => plans.find((plan) => plan.name === meant)),
    ...(isCertain && { severity: 'error' }),
  });
}

/** Either slip would send the next change to every pool at once. */
function checkStrayKey(resource: WorkloadResource, { report }: Context): void {
  for (const typed of Object.keys(resource.metadata.annotations ?? {})) {
    const likely = /roll/i.test(typed) ? suggest(typed, [rolloutKeys.plan]) : undefined;
    if (likely === undefined) continue;
    const at = ['metadata', 'annotations', typed];
    report({
      rule: 'misspelt-key',
      path: at,
      anchor: 'key',
      message: `Nothing reads ${quote(typed)}, so a change reaches every pool at once. Did you mean ${quote(likely.word)}?`,
      repair: likely.certain ? renameTo(at, likely.word) : undefined,
    });
  }
  const { path: template } = templateOf(resource);
  const places: Path[] = [
    ['metadata', 'labels'],
    [...template, 'metadata', 'annotations'],
    [...template, 'spec', 'template', 'metadata', 'annotations'],
  ];
  for (const place of places) {
    const at = [...place, rolloutKeys.plan];
    if (valueAt(resource, at) === undefined) continue;
    const message = `Nothing reads ${rolloutKeys.plan} here, so a change reaches every pool at once. Move it to the annotations of the ${resource.kind} itself.`;
    report({ rule: 'misplaced-key', path: at, anchor: 'key', message });
  }
}
