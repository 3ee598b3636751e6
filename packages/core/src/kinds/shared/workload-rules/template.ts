import { hasTrait, isRequired, kubernetesShape, type LabelSelector } from '@yurt-toolkit/schemas';
import { matchesSelector } from '../../../kubernetes/index.js';
import {
  deepEqual,
  type Finding,
  type Json,
  ownValue,
  type Path,
  quote,
} from '../../../model/index.js';
import { namespaceOf } from '../lookup.js';
import { podSpecPath } from '../render/base-workload.js';
import { wellKnownKeys } from '../render/keys.js';
import { isConverted } from '../render/render-plan.js';
import { isBetaSet, type Template, type WorkloadResource } from '../render/resource.js';
import type { Context } from '../rule.js';
import { nameOf } from '../wording.js';

/** Checks what the render would hide or ignore. False if there is too little to render. */
export function checkTemplate(
  resource: WorkloadResource,
  template: Template,
  context: Context,
): boolean {
  const { target, report } = context;
  const runsAsBeta = isBetaSet(resource) || isConverted(resource, target);
  if (template.kind === 'StatefulSet') {
    checkStatefulSetSupport(resource, template, context);
    checkServiceName(template, context);
  }
  if (runsAsBeta) checkPoolLabel(template, context);
  checkIgnoredMetadata(resource, template, context);
  const hasSelector = runsAsBeta
    ? checkOwnSelector(resource, template, context)
    : checkOuterSelector(resource, template, context);
  if (template.spec.template === undefined) {
    const message = `"template" is required: it describes the ${template.kind}'s pods. Add it, with their labels and containers.`;
    report({ rule: 'missing-field', path: [...template.path, 'spec', 'template'], message });
    return false;
  }
  if (template.spec.template.spec === undefined) {
    const message =
      'The pod template needs a "spec". Add it, with at least one entry under "containers".';
    report({ rule: 'missing-field', path: [...template.path, ...podSpecPath], message });
    return false;
  }
  if (hasSelector && !runsAsBeta && hasTrait(target, 'upstreamWorkloadWebhooks')) {
    checkWorkloadLabels(resource.spec?.selector, template, context);
    checkPartition(template, context);
  }
  return true;
}

function checkStatefulSetSupport(
  resource: WorkloadResource,
  { path }: Template,
  { target, report }: Context,
): void {
  const rule = 'statefulset-unsupported';
  const ours = 'or run it with "kubectl yurt run-controller"';
  if (resource.kind === 'YurtAppDaemon') {
    if (!hasTrait(target, 'daemonsLackStatefulSets')) return;
    const message = `${nameOf(target)} accepts a statefulSetTemplate in a YurtAppDaemon, but never creates a StatefulSet from it. Use a YurtAppSet, ${ours}.`;
    report({ rule, path, message });
  } else if (hasTrait(target, 'setWebhookNeedsDeployment')) {
    const message = `The webhook of ${nameOf(target)} crashes on a ${resource.kind} without a deploymentTemplate, and kubectl reports only "EOF". Upgrade to 1.3 or later, ${ours}.`;
    report({ rule, path, message });
  } else if (hasTrait(target, 'statefulSetStatusPanics')) {
    const outcome = hasTrait(target, 'panicEndsManager')
      ? 'its manager crashes on their status'
      : 'its controller panics on their status, so the set never reports any';
    const message = `${nameOf(target)} creates this set's StatefulSets, and then ${outcome}. Use a deploymentTemplate, ${ours}.`;
    report({ rule: 'statefulset-crashes-manager', path, message, panics: true });
  }
}

/** No API server refuses its absence, though the API's schema long called it required. */
function checkServiceName({ path, spec }: Template, { target, report }: Context): void {
  const field = kubernetesShape('StatefulSetSpec').fields.get('serviceName');
  if (spec.serviceName || field === undefined || !isRequired(field, target)) return;
  report({
    rule: 'missing-field',
    severity: 'warning',
    path: [...path, 'spec', 'serviceName'],
    message: `Kubernetes 1.${target.kubernetes} lists "serviceName" as required. Its server accepts a StatefulSet without one, but the pods get no DNS names. Name a headless Service.`,
  });
}

function checkPoolLabel({ path, spec }: Template, { report }: Context): void {
  const { nodeLabel } = wellKnownKeys;
  if (ownValue(spec.template?.spec?.nodeSelector, nodeLabel) === undefined) return;
  report({
    rule: 'ignored-template-field',
    path: [...path, ...podSpecPath, 'nodeSelector', nodeLabel],
    message: `Each workload gets its own pool's name in ${nodeLabel}, so this value is never used. Remove it, and choose pools in the set's spec.`,
  });
}

function checkIgnoredMetadata(
  resource: WorkloadResource,
  template: Template,
  { report }: Context,
): void {
  const { kind } = resource;
  const { name, namespace } = template.metadata ?? {};
  const rule = 'ignored-template-field';
  if (name) {
    const message = `The template's name is not used: each ${template.kind} is named after the ${kind} and its pool. Remove it.`;
    report({ rule, severity: 'info', path: [...template.path, 'metadata', 'name'], message });
  }
  if (namespace && namespace !== namespaceOf(resource)) {
    const message = `The template's namespace is not used: workloads go to the namespace of the ${kind}. Move it to that one's metadata.`;
    report({ rule, path: [...template.path, 'metadata', 'namespace'], message });
  }
}

function checkOwnSelector(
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
  const changes = [{ action: 'set', path, value: resource.spec.selector as Json }] as const;
  const repair = { title: 'Copy spec.selector into the template', changes };
  context.report({ rule: 'missing-field', path, message, repair });
  return false;
}

function checkOuterSelector(
  { spec }: Exclude<WorkloadResource, { apiVersion: 'apps.openyurt.io/v1beta1' }>,
  template: Template,
  context: Context,
): boolean {
  if (spec === undefined || !checkSelector(spec.selector, ['spec', 'selector'], context)) {
    return false;
  }
  const own = template.spec.selector;
  if (own !== undefined && !isEmpty(own) && !deepEqual(own, spec.selector)) {
    const message =
      "The template's selector is replaced by spec.selector, which is different. Make the two equal.";
    const path = [...template.path, 'spec', 'selector'];
    context.report({ rule: 'ignored-template-field', path, message });
  }
  return true;
}

function isEmpty({ matchLabels = {}, matchExpressions = [] }: LabelSelector): boolean {
  return Object.keys(matchLabels).length + matchExpressions.length === 0;
}

/** The render adds the pool's label, so Kubernetes' own checks would pass an empty selector. */
function checkSelector(selector: LabelSelector, path: Path, { target, report }: Context): boolean {
  if (isEmpty(selector)) {
    const message =
      'An empty selector would claim the pods of other workloads. Add "matchLabels" that the pod template has.';
    report({ rule: 'invalid-selector', path, message });
    return false;
  }
  if (
    isEmpty({ matchLabels: selector.matchLabels }) &&
    hasTrait(target, 'selectorNeedsMatchLabels')
  ) {
    const message = `${nameOf(target)} accepts a selector without "matchLabels", and then its manager crashes as it adds the pool's label there. Put at least one label under "matchLabels".`;
    report({ rule: 'selector-without-match-labels', path, message, panics: true });
  }
  return true;
}

function checkWorkloadLabels(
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
  const finding: Finding = {
    rule: 'workload-labels-not-selected',
    path,
    message: `The webhook of ${nameOf(target)} requires spec.selector to match the template's own labels as well as its pods'. Give the template ${advice} under metadata.labels.`,
  };
  const changes = missing.map(
    ([name, text]) => ({ action: 'set', path: [...path, name], value: text }) as const,
  );
  const isCured = matchesSelector(selector, { ...labels, ...Object.fromEntries(missing) });
  report(
    isCured ? { ...finding, repair: { title: "Add the selector's labels", changes } } : finding,
  );
}

function checkPartition({ path, spec }: Template, { target, report }: Context): void {
  const { type, rollingUpdate } = spec.updateStrategy ?? {};
  if (type !== 'RollingUpdate' || rollingUpdate?.partition === undefined) return;
  report({
    rule: 'refused-by-webhook',
    path: [...path, 'spec', 'updateStrategy', 'rollingUpdate', 'partition'],
    message: `The webhook of ${nameOf(target)} refuses a partition in the template. Remove it; in a YurtAppSet, a pool's patch can set one.`,
  });
}
