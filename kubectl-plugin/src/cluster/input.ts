import type { ClusterClient } from '@yurt-toolkit/cluster';
import { PendingChanges, reviewKinds, reviewOnCluster } from '@yurt-toolkit/cluster/admission';
import { type Facts, LiveObjects, readFacts, readNamespaces } from '@yurt-toolkit/cluster/facts';
import {
  analyseSource,
  type DocumentAnalysis,
  type PlacedObject,
  type Review,
  type Source,
} from '@yurt-toolkit/core/engine';
import { joinWords, type Settings, UserError } from '@yurt-toolkit/core/model';
import type { ManifestOptions } from '../definitions/options.js';
import { type Input, openInput, type OpenOptions, scopesOf } from '../input/index.js';
import { printNote, printWarning, withProgress } from '../terminal/index.js';
import { clusterSettings } from './connect.js';

export interface ClusterInput extends Input {
  readonly client: ClusterClient;
  readonly live: Facts & NonNullable<Input['live']>;
  readonly settings: Settings;
  readonly documents: readonly DocumentAnalysis[];
  readonly objects: readonly PlacedObject[];
  readonly stored: LiveObjects;
}

interface ClusterOpenOptions extends OpenOptions {
  /** Also reads the workload resources that the input's NodePools may affect. */
  readonly withAffected?: boolean;
}

/** Opens input to be judged against a cluster: by its versions, and among its objects. */
export async function openClusterInput(
  client: ClusterClient,
  paths: readonly string[],
  options: ManifestOptions,
  { withAffected, ...open }: ClusterOpenOptions = {},
): Promise<ClusterInput> {
  const settings = { ...(await clusterSettings(client, options)), namespace: client.namespace };
  // The flag is already in the settings, where "auto" has come to mean the cluster's release.
  const flags = { ...options, openyurtVersion: undefined };
  const forOneCluster = !open.asRepository;
  const input = await openInput(paths, flags, { ...open, detected: settings, forOneCluster });
  const { documents, objects } = contentsOf(input);
  const stored = new LiveObjects(client);
  const live = await readFacts(client, objects, { settings, live: stored, withAffected });
  if (live.unreadable.length > 0 && objects.some(({ ours }) => ours)) {
    const kinds = joinWords(live.unreadable, 'or');
    printWarning(`You may not list ${kinds}, so the input is not checked against the cluster's.`);
  }
  return { ...input, client, live, settings, documents, objects, stored };
}

/** For an input whose files may have been rewritten since it was opened. */
export function withFilesOf(input: ClusterInput, files: Input): ClusterInput {
  return { ...input, ...files, live: input.live, ...contentsOf(files) };
}

/** The input, with the cluster's objects that the rules of its namespaces look at. */
export async function withNamespaces(input: ClusterInput): Promise<ClusterInput> {
  const { cluster, hidden } = await readNamespaces(
    input.client,
    input.objects,
    input.live.supplied,
  );
  if (hidden !== undefined) printWarning(hidden);
  return { ...input, live: { ...input.live, cluster } };
}

/** The input, with what the cluster says of its workloads. */
export async function withReview(input: ClusterInput, dryRuns: boolean): Promise<ClusterInput> {
  const scopeOfFile = scopesOf(input);
  const reviewing = reviewOnCluster(input.client, input.objects, {
    scopeOf: ({ place }) => scopeOfFile(place.document),
    stored: input.live.supplied,
    pending: pendingChanges(input),
    dryRuns,
  });
  const workloads = await withProgress('Trying the workloads on the cluster', reviewing);
  for (const gap of workloads.gaps) printNote(gap);
  const ofKinds = await reviewKinds(input.client, input.objects, input.settings);
  const review: Review = (object, found) => ofKinds(object, workloads.review(object, found));
  return { ...input, live: { ...input.live, review } };
}

export function pendingChanges({
  client,
  objects,
  settings,
  stored,
}: ClusterInput): PendingChanges {
  return new PendingChanges(client, objects, settings, stored);
}

function contentsOf({ sources }: Input): Pick<ClusterInput, 'documents' | 'objects'> {
  const documents = sources.flatMap(documentsOf);
  return { documents, objects: documents.flatMap(({ objects }) => objects) };
}

/** Validation reports a file that cannot be read. */
function documentsOf(source: Source): readonly DocumentAnalysis[] {
  try {
    return analyseSource(source).documents;
  } catch (error) {
    if (error instanceof UserError) return [];
    throw error;
  }
}
