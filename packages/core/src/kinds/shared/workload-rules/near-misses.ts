import type { LabelSelector } from '@yurt-toolkit/schemas';
import {
  getOrMake,
  ownValue,
  type Path,
  quote,
  type Related,
  suggest,
} from '../../../model/index.js';
import type { NodePool } from '../../node-pool/defaults.js';
import { memoizeByRuntime } from '../lookup.js';
import { labelsOf } from '../render/pools.js';
import { type Context, relatedTo, whereIn } from '../rule.js';
import type { ScopeEntry } from '../scope.js';

type Label = readonly [key: string, value?: string];

const labelsAmong = memoizeByRuntime((pools: readonly ScopeEntry<NodePool>[], target) => {
  const index = new Map<string, Set<string>>();
  for (const [key, value] of pools.flatMap((pool) => Object.entries(labelsOf(pool, target)))) {
    getOrMake(index, key, () => new Set()).add(value);
  }
  return index;
});

/** The values that each label has among the scope's NodePools. */
export function poolLabels({ scope, target }: Context): ReadonlyMap<string, ReadonlySet<string>> {
  return labelsAmong(scope.all('NodePool'), target);
}

/** A slip in an expression leaves the selector matching some pools, but not those that were meant. */
export function checkNearMisses(selector: LabelSelector, path: Path, context: Context): void {
  for (const [index, expression] of (selector.matchExpressions ?? []).entries()) {
    const { key = '', operator, values = [] } = expression;
    const labels = poolLabels(context);
    const effect = operator === 'In' ? 'selects' : 'excludes';
    const report = (steps: Path, label: string, meant: string | undefined): void => {
      if (meant === undefined) return;
      context.report({
        rule: 'selector-near-miss',
        path: [...path, 'matchExpressions', index, ...steps],
        message: `No NodePool ${whereIn(context.scope)} has the label ${quote(label)}, so it ${effect} no pool. Did you mean ${quote(meant)}?`,
        related: relatedToLabel(steps[0] === 'key' ? [meant] : [key, meant], context),
      });
    };
    const inUse = labels.get(key);
    if (inUse === undefined) {
      report(['key'], key, slipFor(key, labels.keys()));
      continue;
    }
    const listed = new Set(values);
    for (const [place, value] of values.entries()) {
      const meant = inUse.has(value) ? undefined : slipFor(value, inUse);
      // Beside the other, it is a value of its own that no pool has yet.
      if (!listed.has(meant ?? value)) report(['values', place], `${key}=${value}`, meant);
    }
  }
}

/** The label that was likely meant by one of `matchLabels` that no pool has. */
export function likelyLabel(
  { matchLabels = {} }: LabelSelector,
  context: Context,
): Label | undefined {
  const labels = poolLabels(context);
  for (const [key, value = ''] of Object.entries(matchLabels)) {
    const meantKey = labels.has(key) ? key : slipFor(key, labels.keys());
    const inUse = labels.get(meantKey ?? key);
    if (meantKey === undefined || inUse === undefined) continue;
    const meant = inUse.has(value) ? value : slipFor(value, inUse);
    if (meant !== undefined && (meantKey !== key || meant !== value)) return [meantKey, meant];
  }
  return undefined;
}

/** If only one NodePool has a label, the slip may as well be there. */
export function relatedToLabel([key, value]: Label, { scope, target }: Context): Related[] {
  const [only, other] = scope.all('NodePool').filter((pool) => {
    const own = ownValue(labelsOf(pool, target), key);
    return own !== undefined && own === (value ?? own);
  });
  return other ? [] : relatedTo(only, 'The label that may be meant.', ['metadata', 'labels', key]);
}

function slipFor(typed: string, inUse: Iterable<string>): string | undefined {
  const likely = suggest(typed, inUse);
  if (!likely?.certain) return undefined;
  // "zone-c" is a sibling of "zone-a".
  const family = (word: string): string => word.replace(/([-_.]|\d)[a-z]$/, '$1*');
  return family(typed) === family(likely.word) ? undefined : likely.word;
}
