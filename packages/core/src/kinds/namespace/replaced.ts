import type { LabelSelector } from '@yurt-toolkit/schemas';
import { matchesSelector } from '../../kubernetes/index.js';
import { groupBy, listAt, mapAt, textAt } from '../../model/index.js';
import type { ObjectEntry } from '../shared/objects.js';

/**
 * The pods, claims and workloads of a cluster whose place the input takes: those that it defines,
 * those that its workloads' `selectors` find, and the claims that belong to such pods.
 */
export function replacedAmong(
  stored: readonly ObjectEntry[],
  selectors: readonly LabelSelector[],
  written: readonly ObjectEntry[],
): Set<ObjectEntry> {
  const isSelected = selectorTest(selectors);
  const defined = new Set(written.map(({ kind, name }) => `${kind}/${name}`));
  const replaced = stored.filter(({ kind, name, value }) => {
    const holder = kind === 'Deployment' || kind === 'StatefulSet' ? ['spec', 'template'] : [];
    const labels = mapAt(value, [...holder, 'metadata', 'labels']) as Record<string, string>;
    return defined.has(`${kind}/${name}`) || isSelected(labels);
  });
  const pods = new Set(replaced.flatMap(({ kind, name }) => (kind === 'Pod' ? name : [])));
  const isOfPod = (owner: unknown): boolean =>
    textAt(owner, ['kind']) === 'Pod' && pods.has(textAt(owner, ['name']) ?? '');
  const ephemeral = stored.filter(({ value }) =>
    listAt(value, ['metadata', 'ownerReferences']).some(isOfPod),
  );
  return new Set([...replaced, ...ephemeral]);
}

/** Files each selector under its rarest label, so that a pod is not tried against all. */
function selectorTest(
  selectors: readonly LabelSelector[],
): (labels: Record<string, string>) => boolean {
  const pairsOf = (labels: object = {}): string[] =>
    Object.entries(labels).map((pair) => pair.join('='));
  const users = groupBy(selectors, ({ matchLabels }) => pairsOf(matchLabels));
  const rarity = (pair: string): number => users.get(pair)?.length ?? 0;
  const byLabel = groupBy(selectors, ({ matchLabels }) => [
    pairsOf(matchLabels).sort((left, right) => rarity(left) - rarity(right))[0] ?? '',
  ]);
  return (labels) =>
    ['', ...pairsOf(labels)].some((pair) =>
      byLabel.get(pair)?.some((selector) => matchesSelector(selector, labels)),
    );
}
