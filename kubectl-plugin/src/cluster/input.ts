import type { ClusterClient } from '@yurt-toolkit/cluster';
import { type Facts, LiveObjects, readFacts } from '@yurt-toolkit/cluster/facts';
import { analyseFile, type DocumentAnalysis, type Source } from '@yurt-toolkit/core/engine';
import { joinWords, type Settings, UserError } from '@yurt-toolkit/core/model';
import type { ManifestOptions } from '../definitions/options.js';
import { type Input, openInput, type OpenOptions } from '../input/index.js';
import { printWarning } from '../terminal/index.js';
import { clusterSettings } from './connect.js';

export interface ClusterInput extends Input {
  readonly live: Facts & NonNullable<Input['live']>;
  readonly settings: Settings;
  readonly documents: readonly DocumentAnalysis[];
  readonly stored: LiveObjects;
}

/**
 * Opens input to be judged against a cluster: by its versions, and among its objects.
 * `withAffected` also reads the workload resources that the input's NodePools may affect.
 */
export async function openClusterInput(
  client: ClusterClient,
  paths: readonly string[],
  options: ManifestOptions,
  { withAffected, ...open }: OpenOptions & { withAffected?: boolean } = {},
): Promise<ClusterInput> {
  const settings = { ...(await clusterSettings(client, options)), namespace: client.namespace };
  // The flag is already in the settings, where "auto" has come to mean the cluster's release.
  const flags = { ...options, openyurtVersion: undefined };
  const forOneCluster = !open.asRepository;
  const input = await openInput(paths, flags, { ...open, detected: settings, forOneCluster });
  const documents = input.sources.flatMap(documentsOf);
  const objects = documents.flatMap((document) => document.objects);
  const stored = new LiveObjects(client);
  const live = await readFacts(client, objects, { settings, live: stored, withAffected });
  if (live.unreadable.length > 0 && objects.some(({ ours }) => ours)) {
    const kinds = joinWords(live.unreadable, 'or');
    printWarning(`You may not list ${kinds}, so the input is not checked against the cluster's.`);
  }
  return { ...input, live, settings, documents, stored };
}

/** For an input whose files may have been rewritten since it was opened. */
export function withFilesOf(input: ClusterInput, { sources, ...files }: Input): ClusterInput {
  return { ...input, ...files, live: input.live, sources, documents: sources.flatMap(documentsOf) };
}

/** Validation reports a file that cannot be read. */
function documentsOf(source: Source): readonly DocumentAnalysis[] {
  try {
    return analyseFile(source.file, source.read(), source.settings).documents;
  } catch (error) {
    if (error instanceof UserError) return [];
    throw error;
  }
}
