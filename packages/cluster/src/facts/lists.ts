// Lists for users whom RBAC shows only a part of the cluster.
import type { LiveObject } from '@yurt-toolkit/core/live';
import { ClusterClient } from '../api/client.js';
import type { ListOptions } from '../api/list.js';
import { type ApiResource, withoutManagedFields } from '../api/objects.js';
import { ifReadable } from '../errors/errors.js';

export interface Listing {
  readonly plural: string;
  /** Undefined if RBAC hides some of those that were asked for. */
  readonly items: readonly LiveObject[] | undefined;
  /** Whether they are those of all namespaces. */
  readonly isWhole: boolean;
}

/** In all namespaces or, failing that, in the given ones. */
export async function listWidest(
  client: ClusterClient,
  kind: ApiResource,
  namespaces: readonly string[],
): Promise<Listing> {
  const [all] = await listEach(client, kind, [undefined]);
  const { plural, namespaced } = kind;
  if (all || !namespaced) return { plural, items: all, isWhole: all !== undefined };
  const lists = await listEach(client, kind, namespaces);
  const isHidden = lists.includes(undefined);
  return {
    plural,
    items: isHidden ? undefined : lists.flatMap((list) => list ?? []),
    isWhole: false,
  };
}

/** What is hidden is left out. `undefined` stands for all namespaces. */
export async function listVisible(
  client: ClusterClient,
  kinds: readonly ApiResource[],
  namespaces: readonly (string | undefined)[],
  options?: ListOptions,
): Promise<LiveObject[]> {
  const lists = await Promise.all(kinds.map((kind) => listEach(client, kind, namespaces, options)));
  return lists.flat().flatMap((list) => list ?? []);
}

function listEach(
  client: ClusterClient,
  kind: ApiResource,
  namespaces: readonly (string | undefined)[],
  options: ListOptions = { trim: withoutManagedFields },
): Promise<(LiveObject[] | undefined)[]> {
  return Promise.all(
    namespaces.map((namespace) => ifReadable(client.list(kind, { ...options, namespace }))),
  );
}
