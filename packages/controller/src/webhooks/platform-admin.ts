import { builtIn, type ClusterClient, type LiveObject } from '@yurt-toolkit/cluster';
import { type EdgexCatalogue, frameworkName, poolsOfAdmin } from '@yurt-toolkit/core/edgex';
import { createScope, type Scope, type ScopeEntry } from '@yurt-toolkit/core/scope';
import type { Target } from '@yurt-toolkit/schemas';
import { readResource } from '../controllers/shared/index.js';
import type { CrdMonitor } from '../runtime/crds.js';
import type { Admission } from './admission.js';

export interface AdminSurroundings {
  readonly client: ClusterClient;
  readonly crds: CrdMonitor;
  readonly target: Target;
  readonly catalogue: EdgexCatalogue;
}

/** Within the time that the API server waits for us. */
const patience = { retries: 0, timeoutMilliseconds: 8000 };

/**
 * What a PlatformAdmin is judged among: the catalogue, its framework, and the others that have a
 * pool which it is about to take. Pools that it already has are not disputed again.
 */
export async function scopeForAdmin(
  { object, old, definition }: Admission,
  { client, crds, target, catalogue }: AdminSurroundings,
): Promise<Scope> {
  const { namespace, name } = object.metadata;
  const stored = crds.stateOf('PlatformAdmin');
  const kind = stored && 'definition' in stored ? stored.definition : undefined;
  const [framework, all] = await Promise.all([
    client.get(builtIn.configMaps, { namespace, name: frameworkName }, patience),
    kind && client.list(kind, patience),
  ]);
  const poolsOf = (admin: LiveObject | undefined): readonly string[] => {
    const read = admin && readResource<'PlatformAdmin'>(admin, definition, target).resource;
    return read ? poolsOfAdmin(read) : [];
  };
  const held = new Set(poolsOf(old));
  const taken = poolsOf(object).filter((pool) => !held.has(pool));
  const rivals = (all?.items ?? []).flatMap((other): ScopeEntry[] => {
    const { metadata } = other;
    const isSelf = metadata.name === name && metadata.namespace === namespace;
    if (kind === undefined || isSelf || metadata.deletionTimestamp) return [];
    const { resource } = readResource<'PlatformAdmin'>(other, kind, target);
    const isRival = resource && poolsOfAdmin(resource).some((pool) => taken.includes(pool));
    return isRival ? [{ resource, target }] : [];
  });
  return createScope(rivals, { edgex: { catalogue, frameworks: framework ? [framework] : [] } });
}
