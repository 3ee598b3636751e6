import { definitionsOf, type Resource } from '@yurt-toolkit/schemas';

/**
 * Tells objects apart as a cluster does: whatever their API version. A manifest with no namespace
 * goes to `default` unless kubectl is told otherwise.
 */
export function identityOf(kind: string, name: string, namespace: string | undefined): string {
  const namespaced = definitionsOf(kind)[0]?.namespaced ?? false;
  const home = namespace === undefined || namespace === '' ? 'default' : namespace;
  // Joining copies the characters. A template would point into the file's text, and keep it alive.
  return (namespaced ? [kind, home, name] : [kind, name]).join('/');
}

export function identify({ kind, metadata: { name = '', namespace } }: Resource): string {
  return identityOf(kind, name, namespace);
}
