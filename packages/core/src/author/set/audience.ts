// Whom an edit or a tweak is aimed at, as far as that can be told.
import type { LabelSelector, LabelSelectorRequirement } from '@yurt-toolkit/schemas';
import { matchesSelector, requirementsOf } from '../../kubernetes/index.js';

/** Pools by name and by label. For an edit it is one of the two, and neither means all pools. */
export interface Aim {
  readonly pools?: readonly string[] | undefined;
  readonly nodepoolSelector?: LabelSelector | undefined;
}

/** Undefined for a pool whose NodePool is not known. */
export type LabelsOf = (pool: string) => Readonly<Record<string, string>> | undefined;

export type Reach = 'all' | 'perhaps' | 'none';

/** Whether something that is aimed so applies to a pool. */
export function reachesPool(aim: Aim, pool: string, labelsOf: LabelsOf): Reach {
  const { pools = [], nodepoolSelector: selector } = aim;
  if (pools.includes(pool)) return 'all';
  if (selector === undefined) return 'none';
  const labels = labelsOf(pool);
  if (labels === undefined) return implies({}, selector) ? 'all' : 'perhaps';
  return matchesSelector(selector, labels) ? 'all' : 'none';
}

/** The same for all that a selector matches, the pools that come later included. */
export function reachesSelected(aim: Aim, selected: LabelSelector, labelsOf: LabelsOf): Reach {
  const { pools = [], nodepoolSelector: selector } = aim;
  if (selector && implies(selected, selector)) return 'all';
  const mayShare =
    (selector !== undefined && !areDisjoint(selector, selected)) ||
    pools.some((pool) => reachesPool({ nodepoolSelector: selected }, pool, labelsOf) !== 'none');
  return mayShare ? 'perhaps' : 'none';
}

/** Whether `outer` is sure to reach every pool that `inner` does. */
export function covers(outer: Aim, inner: Aim, labelsOf: LabelsOf): boolean {
  const { pools = [], nodepoolSelector: selector } = inner;
  return (
    (selector === undefined || reachesSelected(outer, selector, labelsOf) === 'all') &&
    pools.every((pool) => reachesPool(outer, pool, labelsOf) === 'all')
  );
}

function implies(narrow: LabelSelector, wide: LabelSelector): boolean {
  const keyOf = ({ key, operator, values = [] }: LabelSelectorRequirement): string =>
    JSON.stringify([key, operator, values.toSorted()]);
  const known = new Set(requirementsOf(narrow).map(keyOf));
  return requirementsOf(wide).every((requirement) => known.has(keyOf(requirement)));
}

function areDisjoint(left: LabelSelector, right: LabelSelector): boolean {
  const listing = (selector: LabelSelector): LabelSelectorRequirement[] =>
    requirementsOf(selector).filter(({ operator }) => operator === 'In');
  return listing(left).some(({ key, values = [] }) =>
    listing(right).some(
      (other) => other.key === key && !other.values?.some((value) => values.includes(value)),
    ),
  );
}
