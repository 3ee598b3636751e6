import type { ClusterClient } from '@yurt-toolkit/cluster';
import { type Facts, LiveObjects, readFacts } from '@yurt-toolkit/cluster/facts';
import { analyseFile, type DocumentAnalysis, type Source } from '@yurt-toolkit/core/engine';
import { joinWords, type Settings, UserError } from '@yurt-toolkit/core/model';
import type { InputOptions, TargetOptions } from '../definitions/options.js';
import { type Input, openInput, type OpenOptions } from '../input/index.js';
import { printWarning } from '../terminal/index.js';
import { clusterSettings } from './connect.js';

export interface ClusterInput extends Input {
  readonly live: Facts;
  readonly settings: Settings;
  readonly documents: readonly DocumentAnalysis[];
  readonly stored: LiveObjects;
}

export interface ClusterInputOptions extends OpenOptions {
  /** Also reads the workload resources that the input's NodePools may affect. */
  readonly withAffected?: boolean;
}

/** Opens input to be judged against a cluster: by its versions, and among its objects. */
export async function openClusterInput(
  client: ClusterClient,
  paths: readonly string[],
  options: InputOptions & TargetOptions,
  { withAffected, ...open }: ClusterInputOptions = {},
): Promise<ClusterInput> {
  const settings = { ...(await clusterSettings(client, options)), namespace: client.namespace };
  // The flag is already in the settings, where "auto" has come to mean the cluster's release.
  const flags = { ...options, openyurtVersion: undefined };
  const input = await openInput(paths, flags, {
    ...open,
    detected: settings,
    forOneCluster: !open.asRepository,
  });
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

/** Validation reports a file that cannot be read. */
function documentsOf(source: Source): readonly DocumentAnalysis[] {
  try {
    return analyseFile(source.file, source.read(), source.settings).documents;
  } catch (error) {
    if (error instanceof UserError) return [];
    throw error;
  }
}
