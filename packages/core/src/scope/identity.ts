import { definitionsOf, type Kind } from '@yurt-toolkit/schemas';

/**
 * Tells objects apart as a cluster does: whatever their API version. A manifest with no namespace
 * goes to `default` unless kubectl is told otherwise.
 */
export function identityOf(kind: Kind, name: string, namespace: string | undefined): string {
  const namespaced = definitionsOf(kind)[0]?.namespaced ?? false;
  if (!namespaced) return `${kind}/${name}`;
  return `${kind}/${namespace === undefined || namespace === '' ? 'default' : namespace}/${name}`;
}
