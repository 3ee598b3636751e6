import {
  ownsObjects,
  render,
  renderInPools,
  type Scope,
  type ScopeEntry,
} from '@yurt-toolkit/core/kinds';
import { type Diagnostic, quote, quoteSome } from '@yurt-toolkit/core/model';
import { toYaml } from '@yurt-toolkit/core/yaml';
import type { ManifestDocument } from '../manifest/manifest.js';
import { isOurs } from '../manifest/ownership.js';
import type { RenderParams, RenderResult } from '../protocol/index.js';
import { findingsFor, findingsOf } from './findings.js';
import type { FileContext } from './context.js';
import { previewName, type Variant, variantsOf } from './variants.js';

export function preview(context: FileContext | undefined, params: RenderParams): RenderResult {
  if (context === undefined) {
    const note = 'The document is closed. Open it again to see its workloads.';
    return { yaml: '', pools: [], notes: [note] };
  }
  const variants = variantsOf(context);
  const isWanted = ({ pool }: { readonly pool?: string }): boolean =>
    params.pool === undefined || pool === undefined || pool === params.pool;
  // Overlays are alternatives, so only one is shown.
  const shown = variants.find((one) => resourcesIn(one, params).length > 0);
  const renderer = params.pool === undefined ? render : renderInPools;
  const renderings = (shown ? resourcesIn(shown, params) : []).map(
    ({ resource, target, scope }) => ({
      name: `${resource.kind} ${quote(resource.metadata.name ?? '')}`,
      ...renderer(resource, scope, target),
    }),
  );

  const pools = [...new Set(renderings.flatMap((rendering) => rendering.pools))];
  const objects = renderings.flatMap((rendering) => rendering.objects.filter(isWanted));
  const notes = [
    ...(variants.some(({ overlay }) => overlay !== undefined)
      ? overlayNotes(context, variants, shown)
      : context.manifest.documents.flatMap((document) => errorNote(context, document))),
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

function resourcesIn(
  { overlay, scope, contributions }: Variant,
  params: RenderParams,
): (ScopeEntry & { readonly scope: Scope })[] {
  return contributions.flatMap(({ object: { resource, target } }) => {
    if (!resource || !target || !ownsObjects(resource)) return [];
    const isAsked = [undefined, previewName(resource, overlay)].includes(params.resource);
    return isAsked ? { resource, target, scope } : [];
  });
}

function overlayNotes(
  { workspace, manifest }: FileContext,
  variants: readonly Variant[],
  shown: Variant | undefined,
): string[] {
  const notes = workspace.limitationsOf(manifest.file).map(({ message }) => message);
  notes.push(...firstError(findingsFor(workspace, manifest)));
  if (shown?.overlay === undefined) return notes;
  const name = quote(shown.overlay);
  notes.push(
    shown.isUnbuilt
      ? `With the pools of ${name}, but without its changes.`
      : `As ${name} builds it.`,
  );
  const others = variants.flatMap((one) => (one === shown ? [] : (one.overlay ?? [])));
  if (others.length > 0) {
    notes.push(
      `The file is also in ${quoteSome(others)}. Preview a kustomization to see its build.`,
    );
  }
  return notes;
}

/** What is shown for a faulty resource is what its author seems to mean, which would not be applied. */
function errorNote({ environment }: FileContext, document: ManifestDocument): string[] {
  if (!isOurs(document)) return [];
  if (document.refusal !== undefined) return [document.refusal];
  return firstError(findingsOf(document, environment));
}

function firstError(findings: readonly Diagnostic[]): string[] {
  const error = findings.find(({ severity }) => severity === 'error');
  return error ? [`Line ${error.line} has an error: ${error.message}`] : [];
}

function whyNothing({ resource, pool }: RenderParams, found: number): string {
  if (found > 0) return `Nothing here runs in the pool ${quote(pool ?? '')}. Choose another pool.`;
  return resource === undefined
    ? 'Nothing here makes workloads for pools. Open a YurtAppSet, YurtAppDaemon, UnitedDeployment or PlatformAdmin.'
    : `The document no longer holds ${quote(resource)}. Open its preview again.`;
}
