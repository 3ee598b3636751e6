import { hasTrait, type LabelSelector } from '@yurt-toolkit/schemas';
import { isEmptySelector, matchesSelector } from '../../../kubernetes/index.js';
import { deepEqual, ownValue, type Path, quote, setTo } from '../../../model/index.js';
import { isBetaSet, type Template, type WorkloadResource } from '../render/resource.js';
import { type Context, nameOf } from '../rule.js';

// The selector of a set's or a daemon's workloads.

export function checkOwnSelector(
  resource: WorkloadResource,
  template: Template,
  context: Context,
): boolean {
  const path = [...template.path, 'spec', 'selector'];
  if (template.spec.selector !== undefined) {
    return checkSelector(template.spec.selector, path, context);
  }
  if (isBetaSet(resource) || resource.spec === undefined) {
    const message = `"selector" is required in the ${template.kind}'s spec. Add it, with "matchLabels" that the pod template has.`;
    context.report({ rule: 'missing-field', path, message });
    return false;
  }
  const message = `${nameOf(context.target)} converts this set to v1beta1, which drops spec.selector, and then refuses the template for having no selector. Copy spec.selector into the template's spec.`;
  const repair = setTo(path, resource.spec.selector, 'Copy spec.selector into the template');
  context.report({ rule: 'missing-field', path, message, repair });
  return false;
}

export function checkOuterSelector(
  { spec }: Exclude<WorkloadResource, { apiVersion: 'apps.openyurt.io/v1beta1' }>,
  template: Template,
  context: Context,
): boolean {
  if (spec === undefined || !checkSelector(spec.selector, ['spec', 'selector'], context)) {
    return false;
  }
  const own = template.spec.selector;
  if (own !== undefined && !isEmptySelector(own) && !deepEqual(own, spec.selector)) {
    const message =
      "The template's selector is replaced by spec.selector, which is different. Make the two equal.";
    const path = [...template.path, 'spec', 'selector'];
    context.report({ rule: 'ignored-template-field', path, message });
  }
  return true;
}

/** The render adds the pool's label, so Kubernetes' own checks would pass an empty selector. */
function checkSelector(selector: LabelSelector, path: Path, { target, report }: Context): boolean {
  if (isEmptySelector(selector)) {
    const message =
      'An empty selector would claim the pods of other workloads. Add "matchLabels" that the pod template has.';
    report({ rule: 'invalid-selector', path, message });
    return false;
  }
  if (
    isEmptySelector({ matchLabels: selector.matchLabels }) &&
    hasTrait(target, 'selectorNeedsMatchLabels')
  ) {
    const message = `${nameOf(target)} accepts a selector without "matchLabels", and then its manager crashes as it adds the pool's label there. Put at least one label under "matchLabels".`;
    report({ rule: 'selector-without-match-labels', path, message, panics: true });
  }
  return true;
}

export function checkWorkloadLabels(
  selector: LabelSelector | undefined,
  template: Template,
  { target, report }: Context,
): void {
  const labels = template.metadata?.labels;
  // A selector that misses the pods as well has that one finding.
  const matchesPods = matchesSelector(selector, template.spec.template?.metadata?.labels);
  if (!matchesPods || matchesSelector(selector, labels)) return;
  const path = [...template.path, 'metadata', 'labels'];
  const wanted = Object.entries(selector?.matchLabels ?? {});
  const missing = wanted.filter(([key]) => ownValue(labels, key) === undefined);
  const [key, value] = wanted.find(([name, text]) => ownValue(labels, name) !== text) ?? [];
  const advice = key === undefined ? 'the labels of its pods' : quote(`${key}: ${value ?? ''}`);
  const message = `The webhook of ${nameOf(target)} requires spec.selector to match the template's own labels as well as its pods'. Give the template ${advice} under metadata.labels.`;
  const changes = missing.map(
    ([name, text]) => ({ action: 'set', path: [...path, name], value: text }) as const,
  );
  const isCured = matchesSelector(selector, { ...labels, ...Object.fromEntries(missing) });
  const repair = isCured ? { title: "Add the selector's labels", changes } : undefined;
  report({ rule: 'workload-labels-not-selected', path, message, repair });
}
