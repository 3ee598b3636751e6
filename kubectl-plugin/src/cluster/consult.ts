// What is asked of a cluster about the pods of an input, for `validate`, `apply` and `diff`.
import type { ClusterClient } from '@yurt-toolkit/cluster';
import { PendingChanges, reviewOnCluster } from '@yurt-toolkit/cluster/admission';
import { readNamespaces } from '@yurt-toolkit/cluster/facts';
import type { PlacedObject } from '@yurt-toolkit/core/engine';
import { scopeFinder } from '@yurt-toolkit/workspace';
import { scopeInputsOf } from '../input/index.js';
import { printNote, printWarning, withProgress } from '../terminal/index.js';
import type { ClusterInput } from './input.js';

export function objectsOf({ documents }: ClusterInput): PlacedObject[] {
  return documents.flatMap(({ objects }) => objects);
}

export function pendingChanges(client: ClusterClient, input: ClusterInput): PendingChanges {
  return new PendingChanges(client, objectsOf(input), input.settings, input.stored);
}

/** The input, with the cluster's objects that the rules of its namespaces look at. */
export async function withNamespaces(
  client: ClusterClient,
  input: ClusterInput,
): Promise<ClusterInput> {
  const { cluster, hidden } = await readNamespaces(client, objectsOf(input), input.live.supplied);
  if (hidden !== undefined) printWarning(hidden);
  return { ...input, live: { ...input.live, cluster } };
}

/** The input, with what the cluster says of its workloads. */
export async function withReview(
  client: ClusterClient,
  input: ClusterInput,
  dryRuns: boolean,
): Promise<ClusterInput> {
  const scopeOfFile = scopeFinder(input.environments, scopeInputsOf(input));
  const reviewing = reviewOnCluster(client, objectsOf(input), {
    scopeOf: ({ place }) => scopeOfFile(place.document),
    stored: input.live.supplied,
    pending: pendingChanges(client, input),
    dryRuns,
  });
  const { review, gaps } = await withProgress('Trying the workloads on the cluster', reviewing);
  for (const gap of gaps) printNote(gap);
  return { ...input, live: { ...input.live, review } };
}
