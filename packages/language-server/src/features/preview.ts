import { render, renderInPools } from '@yurt-toolkit/core/kinds';
import { quote, quoteSome } from '@yurt-toolkit/core/model';
import { toYaml } from '@yurt-toolkit/core/yaml';
import type { RenderParams, RenderResult } from '../protocol/index.js';
import { findingsFor } from './findings.js';
import type { FileContext } from './context.js';
import { type Owner, ownersIn, previewName, type Variant, variantsOf } from './variants.js';

export function preview(context: FileContext | undefined, asked: RenderParams): RenderResult {
  if (context === undefined) {
    const note = 'The document is closed. Open it again to see its workloads.';
    return { yaml: '', pools: [], notes: [note], isInterrupted: true };
  }
  const variants = variantsOf(context);
  const errors = errorNotes(context, variants);
  // A mistake can hide a resource for a moment, and its neighbour is then no new name for it.
  const successor = hasUnread(context) ? undefined : successorOf(variants, asked);
  const params = { ...asked, resource: successor ?? asked.resource };
  const isWanted = ({ pool }: { readonly pool?: string }): boolean =>
    params.pool === undefined || pool === undefined || pool === params.pool;
  // Overlays are alternatives, so only one is shown.
  const first = variants.find((one) => resourcesIn(one, params).length > 0);
  const shown = first?.isBroken ? undefined : first;
  const renderer = params.pool === undefined ? render : renderInPools;
  const renderings = shown
    ? resourcesIn(shown, params).map(({ resource, target }) => ({
        name: `${resource.kind} ${quote(resource.metadata.name ?? '')}`,
        ...renderer(resource, shown.view.generousScope, target),
      }))
    : [];

  const pools = [...new Set(renderings.flatMap((rendering) => rendering.pools))];
  const objects = renderings.flatMap((rendering) => rendering.objects.filter(isWanted));
  const notes = [
    ...(successor
      ? [`This is ${quote(successor)}, which was ${quote(asked.resource ?? '')}.`]
      : []),
    ...errors,
    ...overlayNotes(variants, shown),
    ...renderings.flatMap(({ name, notes, problems }) => [
      ...notes.map((note) => `${name}: ${note}`),
      ...problems.filter(isWanted).map(({ message }) => `${name} cannot be rendered: ${message}`),
    ]),
  ];
  if (objects.length === 0 && notes.length === 0) notes.push(whyNothing(params, renderings.length));
  const distinct = [...new Set(objects.map(({ object }) => object))];
  const yaml = distinct.map((object) => toYaml(object)).join('---\n');
  const isInterrupted =
    pools.length === 0 &&
    (shown ? renderings.some(({ problems }) => problems.length > 0) : errors.length > 0);
  return { yaml, pools, notes: [...new Set(notes)], ...(isInterrupted && { isInterrupted }) };
}

function hasUnread({ manifest }: FileContext): boolean {
  return manifest.documents.some(
    ({ analysis }) =>
      !analysis?.readable || analysis.objects.some(({ ours, resource }) => ours && !resource),
  );
}

/** The name of the resource that stands where the one that was asked for stood, if that is gone. */
function successorOf(variants: readonly Variant[], params: RenderParams): string | undefined {
  const { resource: name, position } = params;
  if (name === undefined || position === undefined) return undefined;
  if (variants.some((variant) => resourcesIn(variant, params).length > 0)) return undefined;
  const variant = variants.find(({ overlay }) => !overlay || name.startsWith(`${overlay}:`));
  const entry = variant && ownersIn(variant)[position];
  return entry && previewName(entry.resource, variant.overlay);
}

function resourcesIn(variant: Variant, { resource: asked }: RenderParams): Owner[] {
  const isAsked = ({ resource }: Owner): boolean =>
    previewName(resource, variant.overlay) === asked;
  return ownersIn(variant).filter((owner) => asked === undefined || isAsked(owner));
}

/** Why the rendering may be missing, or may be what its author means and not what would run. */
export function errorNotes({ workspace, manifest }: FileContext, variants: Variant[]): string[] {
  const broken = variants.flatMap(({ overlay, isBroken }) => (isBroken && overlay) || []);
  const others = workspace.overlaysOf(manifest.file).filter(({ name }) => !broken.includes(name));
  const marks = workspace.secondCauses.marksIn(manifest.file, manifest.text);
  const error = [...findingsFor(workspace, manifest), ...marks].find(
    ({ severity }) => severity === 'error',
  );
  const failure = `A mistake stops the build of ${quoteSome(broken)}. The list of problems shows where it is.`;
  return [
    ...(broken.length > 0 ? [failure] : []),
    ...workspace.builds.limitationsOf(others).map(({ message }) => message),
    ...manifest.documents.flatMap(({ refusal }) => refusal ?? []),
    ...(error ? [`Line ${error.line} has an error: ${error.message}`] : []),
  ];
}

function overlayNotes(variants: readonly Variant[], shown: Variant | undefined): string[] {
  if (shown?.overlay === undefined) return [];
  const name = quote(shown.overlay);
  const notes = [
    shown.isUnbuilt
      ? `With the pools of ${name}, but without its changes.`
      : `As ${name} builds it.`,
  ];
  const others = variants.flatMap((one) => (one === shown ? [] : (one.overlay ?? [])));
  if (others.length > 0) {
    notes.push(
      `The file is also in ${quoteSome(others)}. Preview a kustomization to see its build.`,
    );
  }
  return notes;
}

function whyNothing({ resource, pool }: RenderParams, found: number): string {
  if (found > 0) return `Nothing here runs in the pool ${quote(pool ?? '')}. Choose another pool.`;
  return resource === undefined
    ? 'Nothing here makes workloads for pools. Open a YurtAppSet, YurtAppDaemon, UnitedDeployment or PlatformAdmin.'
    : `The document no longer holds ${quote(resource)}. Open its preview again.`;
}
