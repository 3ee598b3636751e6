import { hasTrait, isRequired, kubernetesShape } from '@yurt-toolkit/schemas';
import { ownValue } from '../../../model/index.js';
import { namespaceOf } from '../lookup.js';
import { podSpecPath, wellKnownKeys } from '../render/keys.js';
import { renderPlanAsRun } from '../render/render-plan.js';
import {
  isBetaSet,
  isConverted,
  type Template,
  type WorkloadResource,
} from '../render/resource.js';
import { type Context, nameOf } from '../rule.js';
import { checkOuterSelector, checkOwnSelector, checkWorkloadLabels } from './selectors.js';
import { hasNoPool } from './unreached.js';

/** Checks what the render would hide or ignore. False if there is too little to render. */
export function checkTemplate(
  resource: WorkloadResource,
  template: Template,
  context: Context,
): boolean {
  const { target, report } = context;
  const isBeta = isBetaSet(resource) || isConverted(resource, target);
  if (template.kind === 'StatefulSet') {
    checkStatefulSetSupport(resource, template, context);
    checkServiceName(template, context);
  }
  if (isBeta) checkPoolLabel(template, context);
  checkIgnoredMetadata(resource, template, context);
  const hasSelector = isBeta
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
  if (hasSelector && !isBeta && hasTrait(target, 'upstreamWorkloadWebhooks')) {
    checkWorkloadLabels(resource.spec?.selector, template, context);
    checkPartition(template, context);
  }
  return true;
}

function checkStatefulSetSupport(
  resource: WorkloadResource,
  { path }: Template,
  context: Context,
): void {
  const { target, report } = context;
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
    const plan = renderPlanAsRun(resource, context.scope, target);
    const panics = !plan || !hasNoPool(plan, context.scope);
    const cause = panics
      ? `${nameOf(target)} creates this set's StatefulSets`
      : `Once this set has a pool, ${nameOf(target)} creates its StatefulSets`;
    const message = `${cause}, and then ${outcome}. Use a deploymentTemplate, ${ours}.`;
    report({ rule: 'statefulset-crashes-manager', path, message, panics });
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

function checkPartition({ path, spec }: Template, { target, report }: Context): void {
  const { type, rollingUpdate } = spec.updateStrategy ?? {};
  if (type !== 'RollingUpdate' || rollingUpdate?.partition === undefined) return;
  report({
    rule: 'refused-by-webhook',
    path: [...path, 'spec', 'updateStrategy', 'rollingUpdate', 'partition'],
    message: `The webhook of ${nameOf(target)} refuses a partition in the template. Remove it; in a YurtAppSet, a pool's patch can set one.`,
  });
}
