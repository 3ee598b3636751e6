import { type Fields, object, oneOf, required } from './build.js';
import type { Kind } from './generated/types.js';
import { kubernetesShape } from './kubernetes.js';
import { releasesIn } from './releases/availability.js';
import type { Range, Release } from './releases/versions.js';
import type { ObjectShape } from './shape.js';

/** A column of `kubectl get`. */
export interface PrinterColumn {
  readonly name: string;
  readonly type: 'string' | 'integer' | 'boolean' | 'date';
  readonly jsonPath: string;
  /** Above 0, the column shows only with `-o wide`. */
  readonly priority?: number;
  /** Absent means all releases. */
  readonly releases?: Range<Release>;
}

/** What all versions of a kind share. */
interface KindFacts {
  readonly kind: Kind;
  readonly group: string;
  readonly plural: string;
  readonly shortNames: readonly string[];
  readonly namespaced: boolean;
  /** The names under which `kubectl get` lists it with other kinds, and in which releases. */
  readonly categories: Readonly<Record<string, Range<Release>>>;
  readonly statusSubresource: boolean;
  readonly description: string;
  /** Whether the `embedded` target takes it. */
  readonly embedded: boolean;
}

/** One API version of one kind. Its lists of releases are oldest first. */
export interface KindDefinition extends KindFacts {
  readonly version: string;
  readonly apiVersion: string;
  readonly shape: ObjectShape;
  readonly columns: readonly PrinterColumn[];
  readonly served: readonly Release[];
  readonly stored: readonly Release[];
  /** The releases whose controller runs this version without conversion. */
  readonly native: readonly Release[];
  readonly deprecated: readonly Release[];
}

interface VersionFacts {
  readonly version: string;
  /** Absent for a kind of this product's own, which no release serves. */
  readonly served?: Range<Release>;
  /** Absent means wherever it is served. */
  readonly stored?: Range<Release>;
  /** Absent means wherever it is stored. */
  readonly native?: Range<Release>;
  readonly deprecated?: Range<Release>;
  readonly columns: readonly PrinterColumn[];
  /** The top-level fields beside `apiVersion`, `kind` and `metadata`. */
  readonly fields: Fields;
}

/** The definitions of a kind's versions, which are given oldest first. */
export function defineKind(facts: KindFacts, ...versions: VersionFacts[]): KindDefinition[] {
  return versions.map((versionFacts) => defineVersion(facts, versionFacts));
}

function defineVersion(facts: KindFacts, versionFacts: VersionFacts): KindDefinition {
  const { version, served, stored = served, native = stored, deprecated } = versionFacts;
  const apiVersion = `${facts.group}/${version}`;
  const identity = facts.namespaced ? 'name, namespace' : 'name';
  return {
    ...facts,
    version,
    apiVersion,
    shape: object(`${facts.kind}V${version.slice(1)}`, {
      apiVersion: required(
        oneOf(apiVersion),
        'The API group and version that the manifest is written in.',
      ),
      kind: required(oneOf(facts.kind), facts.description),
      metadata: required(
        kubernetesShape('ObjectMeta'),
        `The ${facts.kind}'s ${identity}, labels and annotations.`,
      ),
      ...versionFacts.fields,
    }),
    columns: versionFacts.columns,
    served: served ? releasesIn(served) : [],
    stored: stored ? releasesIn(stored) : [],
    native: native ? releasesIn(native) : [],
    deprecated: deprecated ? releasesIn(deprecated) : [],
  };
}
