import type { ClusterClient } from '@yurt-toolkit/cluster';
import { PendingChanges, reviewOnCluster } from '@yurt-toolkit/cluster/admission';
import { LiveObjects, readNamespaces } from '@yurt-toolkit/cluster/facts';
import { analyseFile, FileSummary, scopeAmong, validateSources } from '@yurt-toolkit/core/engine';
import { createScope, render } from '@yurt-toolkit/core/kinds';
import { defaultSettings, type Diagnostic } from '@yurt-toolkit/core/model';
import { toYaml } from '@yurt-toolkit/core/yaml';
import { defaultKubernetes } from '../../harness/binaries.js';
import type { Loose } from '../seeds.js';

const target = {
  openyurt: 'embedded',
  kubernetes: Number(defaultKubernetes.split('.')[1]),
} as const;

export function workloadsOf(set: Loose, namespace: string): Loose[] {
  const placed = JSON.parse(JSON.stringify({ ...set, metadata: { ...set.metadata, namespace } }));
  return render(placed, createScope([]), target).objects.map(({ object }) => object);
}

export interface Reading {
  /** The cluster to read the namespace's objects from. */
  client?: ClusterClient | undefined;
  /** Only placement is judged with dry runs. Elsewhere the server would be compared with itself. */
  placesPods: boolean;
}

/** What `validate` finds in a file that has these objects. */
export async function findingsIn(
  objects: readonly Loose[],
  namespace: string,
  { client, placesPods }: Reading,
): Promise<readonly Diagnostic[]> {
  const text = objects.map((each) => toYaml(JSON.parse(JSON.stringify(each)))).join('---\n');
  const settings = { ...defaultSettings, ...target, namespace };
  const source = { file: 'case.yaml', settings, read: () => text };
  const input = analyseFile(source.file, text, settings).documents.flatMap(
    (document) => document.objects,
  );
  const facts = client && (await readNamespaces(client, input, []));
  const scope = scopeAmong([new FileSummary(source)], [], { cluster: facts?.cluster });
  const asked =
    client && placesPods
      ? await reviewOnCluster(client, input, {
          scopeOf: () => scope,
          stored: [],
          pending: new PendingChanges(client, input, settings, new LiveObjects(client)),
          dryRuns: true,
        })
      : undefined;
  return [...validateSources([source], { scope, review: asked?.review })].flatMap(
    ({ diagnostics }) => diagnostics,
  );
}
