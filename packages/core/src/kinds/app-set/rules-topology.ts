import { hasTrait, type TopologyPool } from '@yurt-toolkit/schemas';
import { Field, isDnsLabel, requiredAffinityPath } from '../../kubernetes/index.js';
import {
  type Finding,
  migrateCommand,
  type Path,
  quote,
  removal,
  valueAt,
} from '../../model/index.js';
import { checkPoolExists } from '../shared/checks.js';
import { type Loss, reportLoss } from '../shared/conversion/step.js';
import { defaultHistoryLimit } from '../shared/render/defaults.js';
import { topologyPath, wellKnownKeys } from '../shared/render/keys.js';
import { nodePoolsOf } from '../shared/render/pools.js';
import { type Template, topologyPoolsOf, type TopologySet } from '../shared/render/resource.js';
import { type Context, nameOf } from '../shared/rule.js';
import { checkPatchedContainers } from './patched-containers.js';
import { alphaSetLosses, convertedReplicas, upstreamPoolNames } from './upstream-conversion.js';

const nodeLabelLookalike = /^(\w+\.)?openyurt\.io\/(node-?pools?|pool-name)$/i;
const uncopiedFields = ['minReadySeconds', 'ordinals', 'persistentVolumeClaimRetentionPolicy'];

/** For a set that the target runs as it is written. */
export function checkTopology(set: TopologySet, template: Template, context: Context): void {
  const pools = topologyPoolsOf(set);
  const seen = new Set<string>();
  for (const [index, pool] of pools.entries()) {
    const path = [...topologyPath, index];
    checkName(pool.name, [...path, 'name'], seen, context);
    checkTerm(pool, path, template, context);
    checkPatch(pool, [...path, 'patch'], template, context);
    if (template.spec.replicas === undefined) checkReplicas(pool, path, context);
  }
  if (template.spec.replicas !== undefined) {
    context.report(replicasInTemplate(pools, template, context));
  }
  checkUncopiedFields(set, template, context);
}

/** For a v1alpha1 set that the target converts to v1beta1. */
export function checkConvertedSet(set: TopologySet, context: Context): void {
  const nextStep = `Write the set as v1beta1, with workloadTweaks: ${migrateCommand(context.target.openyurt)} does that.`;
  for (const loss of set.kind === 'YurtAppSet' ? alphaSetLosses(set, context.target) : []) {
    if (!isRefusedAnyway(loss)) reportLoss(set, loss, nextStep, context);
  }
  for (const [index, pool] of topologyPoolsOf(set).entries()) {
    const path = [...topologyPath, index];
    if (!pool.nodeSelectorTerm?.matchExpressions?.length) {
      const message = `The conversion webhook of ${nameOf(context.target)} fails on a pool without nodeSelectorTerm.matchExpressions. ${termAdvice(pool)}`;
      context.report({ rule: 'pool-without-expressions', severity: 'error', path, message });
    }
    if (pool.replicas === undefined && convertedReplicas(set, pool, context.target) === 0) {
      reportNoReplicas(pool, path, context);
    }
    for (const [place, name] of upstreamPoolNames(pool).entries()) {
      const value = [...path, 'nodeSelectorTerm', 'matchExpressions', 0, 'values', place];
      checkPoolExists(name, value, context, { consequence: 'it gets no workload' });
    }
  }
}

/** A set's lost selector, and a pool with no expression, are errors with rules of their own. */
function isRefusedAnyway({ path }: Loss): boolean {
  return path[1] === 'selector' || (path[1] === 'topology' && path.length === 4);
}

function termAdvice({ name }: TopologyPool): string {
  return `Add one with the key ${wellKnownKeys.nodeLabel}, the operator In and the value ${quote(name)}.`;
}

function checkName(name: string, path: Path, seen: Set<string>, { report }: Context): void {
  if (!isDnsLabel(name)) {
    const message = `${quote(name)} is not a valid pool name. Use up to 63 lowercase letters, digits and "-", with a letter or digit at each end.`;
    report({ rule: 'invalid-name', path, message });
  } else if (seen.has(name)) {
    const message = `There is already a pool called ${quote(name)}. Rename or remove one of them.`;
    report({ rule: 'duplicate-entry', path, message });
  }
  seen.add(name);
}

function checkTerm(pool: TopologyPool, path: Path, template: Template, context: Context): void {
  const { target, report } = context;
  for (const nodePool of nodePoolsOf(pool)) {
    const consequence = 'no node has that label';
    checkPoolExists(nodePool.name, [...path, ...nodePool.path], context, { consequence });
  }
  checkPoolKeys(pool, path, context);
  if (!hasTrait(target, 'readsOnlyPoolExpressions')) return;
  const { matchExpressions = [], matchFields = [] } = pool.nodeSelectorTerm ?? {};
  const ownTerms = valueAt(template.spec.template?.spec, requiredAffinityPath);
  const matchesNothing = matchExpressions.length === 0 && ownTerms === undefined;
  if (matchFields.length > 0) {
    const outcome = matchesNothing
      ? ', and leaves the pods an empty term that matches no node'
      : '';
    const message = `${nameOf(target)} ignores a pool's matchFields${outcome}. Use matchExpressions; the label kubernetes.io/hostname picks a single node.`;
    report({
      rule: 'match-fields-ignored',
      path: [...path, 'nodeSelectorTerm', 'matchFields'],
      message,
    });
  } else if (
    matchesNothing &&
    valueAt(pool.patch, ['spec', 'template', 'spec', 'affinity']) === undefined
  ) {
    const message = `${nameOf(target)} gives a pool without nodeSelectorTerm.matchExpressions an empty term, which matches no node, so its pods stay Pending. ${termAdvice(pool)}`;
    report({ rule: 'pool-without-expressions', path, message });
  }
}

function checkPoolKeys({ nodeSelectorTerm }: TopologyPool, path: Path, { report }: Context): void {
  const { nodeLabel } = wellKnownKeys;
  const term = Field.of([...path, 'nodeSelectorTerm'], report);
  term.each('matchExpressions', nodeSelectorTerm?.matchExpressions, ({ key = '' }, expression) => {
    if (key === nodeLabel || !nodeLabelLookalike.test(key)) return;
    const message = `OpenYurt gives no node the label ${quote(key)}. Did you mean ${quote(nodeLabel)}?`;
    expression.at('key').report('misspelt-key', message);
  });
}

function checkPatch(
  { patch = {}, replicas = 0 }: TopologyPool,
  path: Path,
  template: Template,
  { target, report }: Context,
): void {
  if (Object.keys(patch).length > 0 && hasTrait(target, 'prunesPoolPatches')) {
    const message = `The CRD of ${nameOf(target)} keeps nothing inside a pool's patch: kubectl refuses its fields, or the API server drops them. Upgrade to 1.3 or later, or give this pool a set of its own.`;
    report({ rule: 'pool-patch-not-stored', path, message });
    return;
  }
  checkPatchedContainers(patch, path, template, report);
  const patched = valueAt(patch, ['spec', 'replicas']);
  if (
    typeof patched === 'number' &&
    patched !== replicas &&
    hasTrait(target, 'unsetPoolReplicasAreZero')
  ) {
    const message = `${nameOf(target)} compares the workload with the pool's "replicas", so it rewrites this one on every pass. Set "replicas: ${patched}" on the pool instead.`;
    report({ rule: 'replicas-in-pool-patch', path: [...path, 'spec', 'replicas'], message });
  }
}

function checkReplicas(pool: TopologyPool, path: Path, context: Context): void {
  const replicas = pool.replicas ?? valueAt(pool.patch, ['spec', 'replicas']);
  if (replicas === undefined && hasTrait(context.target, 'unsetPoolReplicasAreZero')) {
    reportNoReplicas(pool, path, context);
  }
}

function reportNoReplicas(pool: TopologyPool, path: Path, { target, report }: Context): void {
  const message = `${nameOf(target)} runs no pods in a pool without "replicas". Add it to the pool ${quote(pool.name)}.`;
  report({ rule: 'pool-without-replicas', path, message });
}

function replicasInTemplate(
  pools: readonly TopologyPool[],
  template: Template,
  { target }: Context,
): Finding {
  const path = [...template.path, 'spec', 'replicas'];
  const isRefused = hasTrait(target, 'upstreamWorkloadWebhooks');
  const cause = isRefused
    ? `The webhook of ${nameOf(target)} refuses "replicas" in the template: each pool sets its own.`
    : 'In v1alpha1 each pool sets its own "replicas", and OpenYurt refuses it in the template.';
  const finding = {
    rule: 'replicas-in-template',
    path,
    severity: isRefused ? 'error' : 'warning',
  } as const;
  if (pools.length > 0 && pools.every(({ replicas }) => replicas !== undefined)) {
    const repair = removal(path, 'Remove "replicas" from the template');
    return { ...finding, message: `${cause} Remove it.`, repair };
  }
  return { ...finding, message: `${cause} Move it to each pool under spec.topology.pools.` };
}

function checkUncopiedFields(
  set: TopologySet,
  template: Template,
  { target, report }: Context,
): void {
  const rule = 'ignored-template-field';
  const { revisionHistoryLimit } = template.spec;
  if (
    revisionHistoryLimit !== undefined &&
    revisionHistoryLimit !== (set.spec?.revisionHistoryLimit ?? defaultHistoryLimit)
  ) {
    const message = `Workloads get the revisionHistoryLimit of the ${set.kind}, not the template's. Set it directly under spec.`;
    report({
      rule,
      severity: 'info',
      path: [...template.path, 'spec', 'revisionHistoryLimit'],
      message,
    });
  }
  if (template.kind !== 'StatefulSet' || !hasTrait(target, 'copiesSomeTemplateFields')) return;
  for (const field of uncopiedFields) {
    if (!valueAt(template.spec, [field])) continue;
    const message = `${nameOf(target)} does not copy ${quote(field)} from the template to the StatefulSets. Remove it, or run the set with "kubectl yurt run-controller".`;
    report({ rule, path: [...template.path, 'spec', field], message });
  }
}
