import type { Running } from '@yurt-toolkit/core/diff';
import { identify, identityOf, planNameOf, wellKnownKeys } from '@yurt-toolkit/core/kinds';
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
  const staged = stored.filter((resource) => planNameOf(resource) !== undefined);
  const [workloads, revisions, missing] = await Promise.all([
    listWorkloads(client, [...namespaces]),
    listRevisions(client, [...new Set(staged.map(({ metadata }) => metadata.namespace))]),
    stored.length > 0 ? ifReadable(findMissingPools(client)) : [],
  ]);
  const held = new Set(
    stored.filter((resource) => isRemovalHeld(resource as unknown as LiveObject)).map(identify),
  );
  return {
    workloadsOf: byOwner(workloads),
    revisionsOf: byOwner(revisions),
    isHeld: (resource) => held.has(identify(resource)),
    hasStrandedNodes: (name) => missing?.some(({ pool }) => pool === name) ?? false,
  };
}

function byOwner(children: readonly LiveObject[]): (resource: Resource) => LiveObject[] {
  const groups = groupBy(children, (child) => {
    const owner = controllerOf(child);
    return owner ? [identityOf(owner.kind, owner.name, child.metadata.namespace)] : [];
  });
  return (resource) => groups.get(identify(resource)) ?? [];
}

async function listRevisions(
  client: ClusterClient,
  namespaces: readonly (string | undefined)[],
): Promise<LiveObject[]> {
  const lists = namespaces.map((namespace) =>
    ifReadable(client.list(builtIn.controllerRevisions, { namespace, metadataOnly: true })),
  );
  return (await Promise.all(lists)).flatMap((list) => list ?? []);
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
