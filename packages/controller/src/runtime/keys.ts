import type { ObjectKey } from '@yurt-toolkit/cluster';

/** `namespace/name`, or the name alone for a cluster-wide object. */
export function keyText({ namespace, name = '' }: ObjectKey): string {
  return namespace ? `${namespace}/${name}` : name;
}

export function parseKey(text: string): ObjectKey {
  const slash = text.indexOf('/');
  if (slash < 0) return { name: text };
  return { namespace: text.slice(0, slash), name: text.slice(slash + 1) };
}
