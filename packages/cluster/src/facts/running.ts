import type { Running } from '@yurt-toolkit/core/diff';
import { identify, identityOf, wellKnownKeys } from '@yurt-toolkit/core/kinds';
import { controllerOf, isRemovalHeld, type LiveObject } from '@yurt-toolkit/core/live';
import { groupBy } from '@yurt-toolkit/core/model';
import type { Resource } from '@yurt-toolkit/schemas';
import { builtIn } from '../api/built-in.js';
import type { ClusterClient } from '../api/client.js';
import { ifReadable } from '../errors/errors.js';
import { findMissingPools } from './missing-pools.js';

/** Above this many namespaces, one list of the whole cluster is cheaper. */
const mostSingleLists = 20;

/** What some stored resources run. Workloads that RBAC hides are taken to be as rendered. */
export async function readRunning(
  client: ClusterClient,
  stored: readonly Resource[],
): Promise<Running> {
  const namespaces = new Set(stored.map(({ metadata }) => metadata.namespace));
  const [workloads, missing] = await Promise.all([
    listWorkloads(client, [...namespaces]),
    stored.length > 0 ? ifReadable(findMissingPools(client)) : [],
  ]);
  const byOwner = groupBy(workloads, (workload) => {
    const owner = controllerOf(workload);
    return owner ? [identityOf(owner.kind, owner.name, workload.metadata.namespace)] : [];
  });
  const held = new Set(
    stored.filter((resource) => isRemovalHeld(resource as unknown as LiveObject)).map(identify),
  );
  return {
    workloadsOf: (resource) => byOwner.get(identify(resource)) ?? [],
    isHeld: (resource) => held.has(identify(resource)),
    hasStrandedNodes: (name) => missing?.some(({ pool }) => pool === name) ?? false,
  };
}

async function listWorkloads(
  client: ClusterClient,
  namespaces: readonly (string | undefined)[],
): Promise<LiveObject[]> {
  const labelSelector = wellKnownKeys.poolLabel;
  const lists = (namespaces.length > mostSingleLists ? [undefined] : namespaces).flatMap(
    (namespace) =>
      [builtIn.deployments, builtIn.statefulSets].map((kind) =>
        ifReadable(client.list(kind, { namespace, labelSelector })),
      ),
  );
  return (await Promise.all(lists)).flatMap((list) => list ?? []);
}
