// Which overlays must be built, with nothing of OpenYurt in them, for what they say of a namespace.
import type { FileSummary } from '@yurt-toolkit/core/engine';
import { textAt } from '@yurt-toolkit/core/model';
import { type Node, nodesIn } from './graph.js';
import { filesUsedAs, type Overlay } from './overlay.js';

/** A kustomization with no other fields than these gives its resources as they are written. */
const passingOn = ['apiVersion', 'kind', 'metadata', 'resources'];
const limitsPods = /\b(LimitRange|ResourceQuota)\b|pod-security\.kubernetes\.io/;

export function onlyListsResources(node: Node): boolean {
  return nodesIn(node).every(({ fields }) =>
    Object.keys(fields).every((key) => passingOn.includes(key)),
  );
}

/** Every namespace that a set may land in, as far as that can be told without a build. */
export function namespacesInUse(
  paths: readonly string[],
  overlays: readonly Overlay[],
  summaryOf: (path: string) => FileSummary,
): Set<string> {
  const written = paths
    .map(summaryOf)
    .filter(({ usesPools }) => usesPools)
    .flatMap((summary) => summary.objects())
    .map(({ resource }) => resource?.metadata.namespace ?? 'default');
  const given = overlays
    .filter((overlay) => filesUsedAs(overlay, 'resource').some((path) => summaryOf(path).usesPools))
    .flatMap(({ node, applying }) => [
      applying.namespace,
      ...nodesIn(node).map(({ fields }) => textAt(fields, ['namespace'])),
    ]);
  return new Set([...written, ...given.filter((name) => name !== undefined)]);
}

/** Whether it may change a policy, or what limits the pods of one of those namespaces. */
export function bindsAny(
  { node, files, obstacle }: Pick<Overlay, 'node' | 'files' | 'obstacle'>,
  namespaces: () => ReadonlySet<string>,
): boolean {
  if (obstacle !== undefined || node.obstacles.length > 0 || onlyListsResources(node)) return false;
  const texts = [...node.uses].flatMap(([path, use]) => (use === 'data' ? [] : files.textOf(path)));
  if (texts.some((text) => /^kind: ValidatingAdmissionPolicy/m.test(text)))
    return namespaces().size > 0;
  if (!texts.some((text) => limitsPods.test(text))) return false;
  const named = texts.flatMap((text) => [...text.matchAll(/name(?:space)?\W+([a-z0-9-]+)/gi)]);
  return named.some(([, name = '']) => namespaces().has(name));
}
