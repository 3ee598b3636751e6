import { frameworksAmong } from '@yurt-toolkit/core/edgex';
import { quote } from '@yurt-toolkit/core/model';
import { toYaml } from '@yurt-toolkit/core/read';
import { ownsObjects, render, renderInPools } from '@yurt-toolkit/core/render';
import { identityOf, type Scope } from '@yurt-toolkit/core/scope';
import type { Resource } from '@yurt-toolkit/schemas';
import type { ManifestDocument } from '../manifest/manifest.js';
import { isOurs } from '../manifest/ownership.js';
import type { RenderParams, RenderResult } from '../protocol/index.js';
import { entriesOf } from '../workspace/summary.js';
import { findingsOf } from './findings.js';
import type { Subject } from './subject.js';

/** Names a resource in a way that survives edits around it. */
export function previewName({ kind, metadata }: Resource): string {
  return identityOf(kind, metadata.name ?? '', metadata.namespace);
}

export function preview(subject: Subject | undefined, params: RenderParams): RenderResult {
  if (subject === undefined) {
    return {
      yaml: '',
      pools: [],
      notes: ['The document is closed. Open it again to see its workloads.'],
    };
  }
  const { manifest, environment } = subject;
  const scope = withFrameworksOf(manifest.documents, environment.generousScope);
  const isWanted = ({ pool }: { readonly pool?: string }): boolean =>
    params.pool === undefined || pool === undefined || pool === params.pool;
  const renderings = entriesOf(manifest.documents)
    .filter(({ resource }) => ownsObjects(resource))
    .filter(
      ({ resource }) => params.resource === undefined || previewName(resource) === params.resource,
    )
    .map(({ resource, target }) => ({
      name: `${resource.kind} ${quote(resource.metadata.name ?? '')}`,
      ...(params.pool === undefined ? render : renderInPools)(resource, scope, target),
    }));

  const pools = [...new Set(renderings.flatMap((rendering) => rendering.pools))];
  const objects = renderings.flatMap((rendering) => rendering.objects.filter(isWanted));
  const notes = [
    ...manifest.documents.flatMap((document) => errorNote(subject, document)),
    ...renderings.flatMap(({ name, notes, problems }) => [
      ...notes.map((note) => `${name}: ${note}`),
      ...problems.filter(isWanted).map(({ message }) => `${name} cannot be rendered: ${message}`),
    ]),
  ];
  if (objects.length === 0 && notes.length === 0) notes.push(whyNothing(params, renderings.length));
  const distinct = [...new Set(objects.map(({ object }) => object))];
  const yaml = distinct.map((object) => toYaml(object)).join('---\n');
  return { yaml, pools, notes: [...new Set(notes)] };
}

/** A framework ConfigMap in the same file counts for a PlatformAdmin. */
export function withFrameworksOf(documents: readonly ManifestDocument[], scope: Scope): Scope {
  const frameworks = frameworksAmong(documents.flatMap(({ analysis }) => analysis ?? []));
  if (frameworks.length === 0) return scope;
  return { ...scope, edgex: { frameworks: [...(scope.edgex?.frameworks ?? []), ...frameworks] } };
}

/** What is shown for a faulty resource is what its author seems to mean, which would not be applied. */
function errorNote({ environment }: Subject, document: ManifestDocument): string[] {
  if (!isOurs(document)) return [];
  if (document.refusal !== undefined) return [document.refusal];
  const error = findingsOf(document, environment).find(({ severity }) => severity === 'error');
  return error ? [`Line ${error.line} has an error: ${error.message}`] : [];
}

function whyNothing({ resource, pool }: RenderParams, found: number): string {
  if (found > 0) return `Nothing here runs in the pool ${quote(pool ?? '')}. Choose another pool.`;
  return resource === undefined
    ? 'Nothing here makes workloads for pools. Open a YurtAppSet, YurtAppDaemon, UnitedDeployment or PlatformAdmin.'
    : `The document no longer holds ${quote(resource)}. Open its preview again.`;
}
