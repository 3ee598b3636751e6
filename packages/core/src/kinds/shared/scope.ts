import type { Kind, Resource, ResourceOfKind, Target } from '@yurt-toolkit/schemas';
import type { Place } from '../../model/index.js';
import type { EdgexCatalogue } from '../platform-admin/edgex/catalogue.js';
import type { ObjectEntry } from './objects.js';
import type { WorkloadResource } from './render/resource.js';

export interface ScopeEntry<R extends Resource = Resource> {
  /** As it was written, without defaults. */
  readonly resource: R;
  readonly target: Target;
  /** Absent on an object that was read from a cluster. */
  readonly place?: Place;
}

/** What PlatformAdmins are rendered from, besides themselves. */
export interface EdgexSources {
  /** Absent where it is not known what the controller has loaded. */
  readonly catalogue?: EdgexCatalogue | undefined;
  /** Framework ConfigMaps, unchecked. Of two in one namespace the later counts. */
  readonly frameworks?: readonly unknown[] | undefined;
}

/** The resources that meet each other: one build, one environment or one cluster. */
export interface Scope extends ObjectLookups {
  /** True against a cluster, where what is absent is really absent. */
  readonly complete: boolean;
  readonly edgex?: EdgexSources | undefined;
  /** The entries that hold Flux's variables, if there are any. */
  readonly withVariables?: readonly ScopeEntry[] | undefined;
  /** In input order, one entry for each object. */
  all<K extends Kind>(kind: K): readonly ScopeEntry<ResourceOfKind<K>>[];
  find<K extends Kind>(
    kind: K,
    name: string,
    namespace?: string,
  ): ScopeEntry<ResourceOfKind<K>> | undefined;
  /** Every set and daemon of the input. Asking makes their files be parsed, and kept. */
  workloadResources(): readonly ScopeEntry<WorkloadResource>[];
  /** Those of all environments that go to the same cluster, where that is known. */
  workloadsOnCluster(): readonly ScopeEntry<WorkloadResource>[];
  /** Whether the input has a resource of OpenYurt's, or goes to a cluster that is judged with it. */
  holdsOpenYurt(): boolean;

  /** Policies, bindings and parameters that are given beside the input. Only policies see them. */
  policyObjects(kind: string): readonly ObjectEntry[];
}

/**
 * The objects of any other kind. One of the input replaces the cluster's of the same name.
 * Leave out `namespace` for a kind that has none, or to look in all.
 */
export interface ObjectLookups {
  objects(kind: string, namespace?: string): readonly ObjectEntry[];
  object(kind: string, name: string, namespace?: string): ObjectEntry | undefined;
  /** The cluster's alone, as they are before the input is applied. */
  storedObjects(kind: string, namespace?: string): readonly ObjectEntry[];
  /** Those of the whole input that may or may not deploy with these. Only a reason to keep silent. */
  objectsBeyond(kind: string): readonly ObjectEntry[];
  /** False where a resource is judged on its own, so that nothing is known of what is beside it. */
  readonly seesInput: boolean;
  /** Whether a cluster was asked for its objects. */
  readonly seesCluster: boolean;
  /** Whether the cluster has answered for them, so that what is absent is really absent. */
  knowsAll(kind: string, namespace?: string, name?: string): boolean;
}
