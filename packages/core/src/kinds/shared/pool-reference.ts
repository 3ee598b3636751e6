import { type Finding, mostCandidates, type Path, quote, suggestOr } from '../../model/index.js';
import { relatedToMeant } from './lookup.js';
import type { RuleContext } from './rule.js';
import { whereIn } from './wording.js';

interface Outcome {
  /** What follows from the pool's absence, as a clause: `it gets no workload`. */
  readonly consequence: string;
  /** Whether the target's webhook refuses the object. That is certain only against a cluster. */
  readonly refused?: boolean;
}

/** Reports a NodePool that is named but absent. Offline input without any pool says nothing. */
export function checkPoolExists(
  name: string,
  path: Path,
  { scope, report }: Pick<RuleContext, 'scope' | 'report'>,
  { consequence, refused = false }: Outcome,
): void {
  if (scope.find('NodePool', name) !== undefined) return;
  const pools = scope.all('NodePool');
  if (pools.length === 0 && !scope.complete) return;
  const known = pools.length > mostCandidates ? [] : pools;
  const names = known.map(({ resource }) => resource.metadata.name ?? '');
  const next = suggestOr(name, names, 'Create it, or correct the name.');
  const finding: Finding = {
    rule: 'missing-nodepool',
    path,
    message: `There is no NodePool ${quote(name)} ${whereIn(scope)}, so ${consequence}. ${next}`,
    related: relatedToMeant(name, names, (meant) => scope.find('NodePool', meant)),
  };
  report(refused && scope.complete ? { ...finding, severity: 'error' } : finding);
}
