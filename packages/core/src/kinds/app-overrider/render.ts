import { hasTrait, type YurtAppOverriderV1alpha1 } from '@yurt-toolkit/schemas';
import { checkAmountsDecode, Field } from '../../kubernetes/index.js';
import { type Finding, groupBy, mapPaths, type Path } from '../../model/index.js';
import { identityOf, lookupBy } from '../shared/lookup.js';
import { skippingOverwritten } from '../shared/render/overwritten.js';
import { runsAsBeta, type WorkloadResource } from '../shared/render/resource.js';
import { patchStep, type PatchStep, type Step, type Subject } from '../shared/render/steps.js';
import type { Scope, ScopeEntry } from '../shared/scope.js';

export type OverriderEntry = ScopeEntry<YurtAppOverriderV1alpha1>;

/** One of an overrider's entries. */
export interface Override {
  readonly pools: ReadonlySet<string>;
  readonly steps: readonly Step[];
}

const withSubject = lookupBy<YurtAppOverriderV1alpha1>(({ subject: { kind, name }, metadata }) =>
  kind === 'YurtAppSet' || kind === 'YurtAppDaemon'
    ? [identityOf(kind, name, metadata.namespace)]
    : [],
);

/** The overriders whose subject has this kind and name, in input order. */
export function overridersNaming(
  kind: 'YurtAppSet' | 'YurtAppDaemon',
  { name = '', namespace }: { readonly name?: string; readonly namespace?: string },
  scope: Scope,
): readonly OverriderEntry[] {
  const overriders = scope.all('YurtAppOverrider');
  if (overriders.length === 0) return overriders;
  return withSubject(overriders, identityOf(kind, name, namespace));
}

/** The overrider that binds to a resource. A subject that gives no API version means this one. */
export function overriderOf(
  { resource, target }: ScopeEntry<WorkloadResource>,
  scope: Scope,
): OverriderEntry | undefined {
  if (resource.kind === 'UnitedDeployment' || runsAsBeta(resource, target)) return undefined;
  return overridersNaming(resource.kind, resource.metadata, scope).find(
    ({ resource: { subject } }) =>
      !subject.apiVersion || subject.apiVersion === resource.apiVersion,
  );
}

export function readOverrides(overrider: YurtAppOverriderV1alpha1, subject: Subject): Override[] {
  const source = 'overrider';
  return overrider.entries.map(({ pools, items = [], patches = [] }, index) => {
    const at = (...steps: Path): Path => ['entries', index, ...steps];
    const steps = items.flatMap(({ replicas, image }, place): Step[] => {
      if (replicas !== undefined) {
        return [{ action: 'replicas', source, path: at('items', place, 'replicas'), replicas }];
      }
      if (image === undefined) return [];
      const path = at('items', place, 'image', 'imageClaim');
      const containerPath = at('items', place, 'image', 'containerName');
      const { imageClaim, containerName: container } = image;
      return [{ action: 'image', source, path, image: imageClaim, container, containerPath }];
    });
    const patchSteps = patches.map((patch, place) => {
      const step = patchStep(patch, { source, path: at('patches', place) }, subject);
      return hasTrait(subject.target, 'overridesInWebhook') ? withAmountsDecoded(step) : step;
    });
    return { pools: new Set(pools), steps: [...steps, ...skippingOverwritten(patchSteps)] };
  });
}

/** OpenYurt's webhook decodes after each entry, so no later entry can cure a malformed amount. */
function withAmountsDecoded(step: PatchStep): PatchStep {
  const { operation, placeholder, fatal, path } = step;
  if (!operation || placeholder || fatal) return step;
  const { steps, shape } = operation.pointer;
  const inPatch = (inWorkload: Path): Path => [...path, 'value', ...inWorkload.slice(steps.length)];
  const found: Finding[] = [];
  const field = Field.of(steps, (finding) => found.push(mapPaths(finding, inPatch)));
  checkAmountsDecode(operation.value, shape, field);
  return { ...step, findings: [...step.findings, ...found], fatal: found[0] };
}

/** Finds each pool's steps without going through the entries that name only other pools. */
export function overrideFinder(entries: readonly Override[]): (pool: string) => Step[] {
  const byName = groupBy(entries.entries(), ([, { pools }]) => pools);
  return (pool) =>
    [...new Set([...(byName.get(pool) ?? []), ...(byName.get('*') ?? [])])]
      .sort(([left], [right]) => left - right)
      .flatMap(([, { pools, steps }]) => (pools.has(`-${pool}`) ? [] : steps));
}
