import type { LabelSelector } from '@yurt-toolkit/schemas';
import { indexBySelector } from '../../kubernetes/index.js';
import { listAt, mapAt, textAt } from '../../model/index.js';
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
  const selecting = indexBySelector(selectors, (selector) => selector);
  const defined = new Set(written.map(({ kind, name }) => `${kind}/${name}`));
  const replaced = stored.filter(({ kind, name, value }) => {
    const holder = kind === 'Deployment' || kind === 'StatefulSet' ? ['spec', 'template'] : [];
    const labels = mapAt(value, [...holder, 'metadata', 'labels']) as Record<string, string>;
    return defined.has(`${kind}/${name}`) || selecting(labels).length > 0;
  });
  const pods = new Set(replaced.flatMap(({ kind, name }) => (kind === 'Pod' ? name : [])));
  const isOfPod = (owner: unknown): boolean =>
    textAt(owner, ['kind']) === 'Pod' && pods.has(textAt(owner, ['name']) ?? '');
  const ephemeral = stored.filter(({ value }) =>
    listAt(value, ['metadata', 'ownerReferences']).some(isOfPod),
  );
  return new Set([...replaced, ...ephemeral]);
}
