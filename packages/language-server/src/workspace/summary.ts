import { type DocumentAnalysis, type PlacedObject, scopeEntries } from '@yurt-toolkit/core/engine';
import {
  frameworkName,
  frameworksAmong,
  isRenderable,
  type ScopeEntry,
} from '@yurt-toolkit/core/kinds';
import type { Resource } from '@yurt-toolkit/schemas';
import { hasPeers, isPool, type PoolEntry, usesPools } from '@yurt-toolkit/workspace';
import type { ManifestDocument } from '../manifest/manifest.js';

/** What the other files need to know of one, or of a build. */
export interface FileSummary {
  /** Its resources, except for workloads, which are large and which only overriders look up. */
  readonly entries: readonly ScopeEntry[];
  readonly pools: readonly PoolEntry[];
  /** The ConfigMaps from which PlatformAdmins are rendered. */
  readonly frameworks: readonly unknown[];
  /** Every resource, with enough of it to tell that it is defined twice. */
  readonly objects: readonly PlacedObject[];
  /** Whether it holds a kind that runs in pools. */
  readonly usesPools: boolean;
  readonly hasPeers: boolean;
  workloads(): readonly ScopeEntry[];
}

/** Any other text has nothing for a summary. */
export function concernsOpenYurt(text: string): boolean {
  return text.includes('openyurt.io') || text.includes(frameworkName);
}

export function summaryOf(text: string, documents: readonly DocumentAnalysis[]): FileSummary {
  const entries = documents.flatMap(scopeEntries);
  return {
    entries: entries.filter((entry) => !isWorkload(entry)),
    pools: entries.filter(isPool),
    frameworks: frameworksAmong(documents),
    objects: documents.flatMap(({ objects }) => objects),
    usesPools: usesPools(text),
    hasPeers: hasPeers(text),
    workloads: () => entries.filter(isWorkload),
  };
}

export function analysesOf(documents: readonly ManifestDocument[]): DocumentAnalysis[] {
  return documents.flatMap(({ analysis }) => analysis ?? []);
}

export function entriesOf(documents: readonly ManifestDocument[]): ScopeEntry[] {
  return analysesOf(documents).flatMap(scopeEntries);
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
