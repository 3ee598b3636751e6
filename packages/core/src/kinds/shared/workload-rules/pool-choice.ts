import { hasTrait, type LabelSelector } from '@yurt-toolkit/schemas';
import {
  checkLabelSelector,
  Field,
  isDnsSubdomain,
  matchesSelector,
} from '../../../kubernetes/index.js';
import { type Path, poolTypeLabel, quote, quoteSome } from '../../../model/index.js';
import { checkPoolExists } from '../checks.js';
import { knowsOf } from '../lookup.js';
import { selectorPath, topologyPath } from '../render/keys.js';
import { labelsOf, nodePoolsMatching } from '../render/pools.js';
import { isBetaSet, isTopologySet, type WorkloadResource } from '../render/resource.js';
import { type Context, relatedTo, whereIn } from '../rule.js';
import { checkNearMisses, likelyLabel, relatedToLabel } from './near-misses.js';

export function checkPoolChoice(resource: WorkloadResource, context: Context): void {
  const { report } = context;
  if (isTopologySet(resource)) {
    if (resource.spec?.topology?.pools?.length) return;
    const message = `This ${resource.kind} has no pools, so it runs nothing. List them under spec.topology.pools.`;
    report({ rule: 'no-pools', path: topologyPath, message });
    return;
  }
  const selector = resource.spec?.nodepoolSelector;
  const names = (isBetaSet(resource) ? resource.spec?.pools : undefined) ?? [];
  if (selector !== undefined) {
    checkPoolSelector(selector, selectorPath, context);
  } else if (names.length === 0) {
    const message =
      'This YurtAppSet selects no pool, so it runs nothing. Name pools in spec.pools, or add spec.nodepoolSelector; {} selects all.';
    report({ rule: 'no-pools', path: ['spec', 'pools'], message });
  }
  const seen = new Set<string>();
  for (const [index, name] of names.entries()) {
    const path = ['spec', 'pools', index];
    if (seen.has(name)) {
      const message = `The pool ${quote(name)} is listed twice, and still gets one workload. Remove or correct this entry.`;
      report({ rule: 'duplicate-entry', severity: 'warning', path, message });
    } else if (checkPoolName(name, path, context)) {
      checkPoolExists(name, path, context, { consequence: 'it gets no workload' });
    }
    seen.add(name);
  }
}

/** Whether a NodePool could have this name. */
export function checkPoolName(name: string, path: Path, { report }: Context): boolean {
  if (isDnsSubdomain(name)) return true;
  const advice = name.includes('*')
    ? 'Names take no wildcards: use nodepoolSelector, where {} selects every pool.'
    : 'Write one name for each entry, in lowercase letters, digits, "-" and ".".';
  report({
    rule: 'invalid-name',
    // Nothing refuses it, and the other pools run.
    severity: 'warning',
    path,
    message: `No NodePool can be called ${quote(name)}. ${advice}`,
  });
  return false;
}

/** Whether the selector is well formed and, as far as can be known, matches some NodePool. */
export function checkPoolSelector(selector: LabelSelector, path: Path, context: Context): boolean {
  const { scope, target, report } = context;
  const field = Field.of(path, report);
  const isValid = field.passes(() => checkLabelSelector(selector, field));
  if (!isValid || !checkTypeLabel(selector, path, context)) return false;

  if (!knowsOf('NodePool', scope)) return true;
  if (nodePoolsMatching(selector, scope, target).length > 0) {
    checkNearMisses(selector, path, context);
    return true;
  }
  const pools = scope.all('NodePool');
  const byNodeLabels = pools.filter((entry) =>
    matchesSelector(selector, { ...labelsOf(entry, target), ...entry.resource.spec?.labels }),
  );
  if (byNodeLabels.length > 0) {
    const names = quoteSome(byNodeLabels.map(({ resource }) => resource.metadata.name ?? ''));
    const message = `This selector matches no NodePool: it reads metadata.labels, and ${names} ${byNodeLabels.length === 1 ? 'has' : 'have'} the labels under spec.labels, which go to nodes. Add them to the NodePool's metadata.labels.`;
    const related = relatedTo(byNodeLabels[0], 'These labels go to nodes.', ['spec', 'labels']);
    report({ rule: 'selector-aimed-at-node-labels', path, message, related });
  } else {
    const meant = likelyLabel(selector, context);
    const advice = meant
      ? `Did you mean ${quote(meant.join(': '))}?`
      : "Correct it, or add the labels to a NodePool's metadata.labels.";
    const message = `This selector matches no NodePool ${whereIn(scope)}. ${advice}`;
    const related = meant && relatedToLabel(meant, context);
    report({ rule: 'selector-matches-no-pool', path, message, related });
  }
  return false;
}

/** The webhook writes a pool's type label in lower case, unlike the `type` that it comes from. */
function checkTypeLabel(
  { matchLabels }: LabelSelector,
  path: Path,
  { target, report }: Context,
): boolean {
  const type = matchLabels?.[poolTypeLabel];
  if ((type !== 'Edge' && type !== 'Cloud') || !hasTrait(target, 'poolHasTypeLabel')) return true;
  const label = Field.of([...path, 'matchLabels', poolTypeLabel], report);
  const meant = type.toLowerCase();
  const message = `This selector matches no NodePool: a pool's type label is always in lower case. Write ${quote(meant)}.`;
  label.report('selector-matches-no-pool', message, { repair: label.changeTo(meant) });
  return false;
}
