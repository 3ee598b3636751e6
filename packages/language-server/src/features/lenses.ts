import { type PlatformAdmin, poolsOfAdmin } from '@yurt-toolkit/core/edgex';
import { count, holdsVariable } from '@yurt-toolkit/core/model';
import { componentSets, isRenderable, render } from '@yurt-toolkit/core/render';
import type { Scope } from '@yurt-toolkit/core/scope';
import type { PlacedObject } from '@yurt-toolkit/core/validate';
import type { Target } from '@yurt-toolkit/schemas';
import type { CodeLens } from 'vscode-languageserver';
import { treeOf } from '../manifest/manifest.js';
import { clientCommands, type PreviewSubject } from '../protocol/index.js';
import type { Client } from '../server/client.js';
import { judgedDocuments } from './findings.js';
import { previewName, withFrameworksOf } from './preview.js';
import type { Subject } from './subject.js';

/** One lens above each resource that makes workloads: `3 pools, 7 replicas`. */
export function codeLenses(
  { manifest, environment, workspace }: Subject,
  client: Client,
): CodeLens[] {
  const uri = workspace.uriOf(manifest.file);
  return judgedDocuments(manifest).flatMap((document) => {
    const objects = document.analysis?.objects ?? [];
    const titles = document.memo.lensTitles.get(environment.generousScope, (scope) =>
      objects.map((object) => titleOf(object, scope)),
    );
    return objects.flatMap(({ resource, target, runs, place }, index) => {
      // Not remembered, since it also depends on a framework in another document.
      const title =
        resource?.kind === 'PlatformAdmin' && target && runs
          ? adminTitle(
              resource,
              withFrameworksOf(manifest.documents, environment.generousScope),
              target,
            )
          : titles[index];
      if (resource === undefined || title === undefined) return [];
      const start = treeOf(document).nodeAt(place.path)?.start ?? 0;
      const subject: PreviewSubject = { uri, resource: previewName(resource) };
      const command = client.previews
        ? { title, command: clientCommands.preview, arguments: [subject] }
        : { title, command: '' };
      return { range: manifest.rangeOf({ start, end: start }, document), command };
    });
  });
}

function adminTitle(admin: PlatformAdmin, scope: Scope, target: Target): string {
  const pools = count(new Set(poolsOfAdmin(admin)).size, 'pool');
  const sets = componentSets(admin, scope, target);
  return sets ? `${pools}, ${count(sets.length, 'component')}` : pools;
}

function titleOf({ resource, target, runs }: PlacedObject, scope: Scope): string | undefined {
  if (!resource || !target || !runs || !isRenderable(resource)) return undefined;
  const { pools, objects, problems } = render(resource, scope, target);
  if (problems.length > 0)
    return pools.length > 0
      ? `${count(pools.length, 'pool')}, ${pools.length - objects.length} with errors`
      : undefined;
  if (pools.length === 0 && scope.all('NodePool').length === 0) return 'No known pools';
  if (objects.some(({ object }) => holdsVariable(object.spec?.replicas)))
    return count(pools.length, 'pool');
  // The API server gives one replica to a workload that names no number.
  const replicas = objects.reduce((sum, { object }) => sum + (object.spec?.replicas ?? 1), 0);
  return `${count(pools.length, 'pool')}, ${count(replicas, 'replica')}`;
}
