import { isRenderable } from '@yurt-toolkit/core/render';
import type { ScopeEntry } from '@yurt-toolkit/core/scope';
import { type PlacedObject, scopeEntries } from '@yurt-toolkit/core/validate';
import type { Resource } from '@yurt-toolkit/schemas';
import type { ManifestDocument } from '../manifest/manifest.js';

/** What the other files need to know of one. */
export interface FileSummary {
  /** Its resources, except for workloads, which are large and which only overriders look up. */
  readonly entries: readonly ScopeEntry[];
  /** Every resource, with enough of it to tell that it is defined twice. */
  readonly objects: readonly PlacedObject[];
  /** Whether it holds a kind that runs in pools. */
  readonly usesPools: boolean;
  workloads(): readonly ScopeEntry[];
}

const poolUser = /kind\W+(?:YurtApp|UnitedDeployment|PlatformAdmin|Device|YurtIngress)/;

/** The kinds are read from the text, so that a syntax error doesn't redraw the environments. */
export function usesPools(text: string): boolean {
  return poolUser.test(text);
}

export function entriesOf(documents: readonly ManifestDocument[]): ScopeEntry[] {
  return documents.flatMap(({ analysis }) => (analysis ? scopeEntries(analysis) : []));
}

export function isWorkload({ resource }: ScopeEntry): boolean {
  return isRenderable(resource);
}

/** A copy that holds on to no text: a string that was cut from a file keeps all of it alive. */
export function identityOnly({ resource, place }: PlacedObject): PlacedObject[] {
  if (resource === undefined) return [];
  const { name, namespace, uid } = resource.metadata;
  const identity = structuredClone({ kind: resource.kind, metadata: { name, namespace, uid } });
  return [
    {
      resource: identity as Resource,
      place: { document: { ...place.document, text: '' }, path: place.path },
      value: undefined,
      ours: true,
      runs: false,
      misshapen: false,
      findings: [],
    },
  ];
}
